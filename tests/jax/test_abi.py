"""Compares the plug-in's declarations with PJRT's own header, which PJRT_HEADER names."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OURS = ROOT / "src" / "pjrt" / "abi.h"


def compiler(*arguments, source):
    command = [os.getenv("CC", "cc"), f"-I{ROOT / 'include'}", "-xc", "-", *arguments]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def values(header, expressions, program):
    lines = "".join(f'printf("%zu\\n", (size_t)({each}));\n' for each in expressions)
    compiler("-o", program, source=f'#include "{header}"\n#include <stdio.h>\nint main(void) {{{lines}}}')
    return subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.skipif("PJRT_HEADER" not in os.environ, reason="PJRT_HEADER does not name a pjrt_c_api.h")
def test_layouts_slots_and_values(tmp_path):
    declared = compiler("-E", "-P", source=f'#include "{OURS}"')
    shared = re.findall(r"(PJRT_\w+_(?:Code_|Type_|k)\w+) =", declared)
    for struct, body in re.findall(r"struct (PJRT_\w+) \{(.*?)\};", declared, re.DOTALL):
        for declaration in body.split(";")[:-1]:
            field = re.search(r"\(\*(\w+)|(\w+)$", declaration.strip())[0].lstrip("(*")
            if field != "slots":
                shared += [f"offsetof(struct {struct}, {field})", f"sizeof(((struct {struct} *)0)->{field})"]
    slots = re.findall(r"X\((\d+), (\w+)", OURS.read_text())
    assert len(slots) > 70 and len(shared) > 700

    ours = shared + [f"offsetof(struct PJRT_Api, slots[{slot}])" for slot, _ in slots]
    theirs = shared + [f"offsetof(struct PJRT_Api, PJRT_{name})" for _, name in slots]
    got, wanted = (
        values(OURS, ours, tmp_path / "ours"),
        values(os.environ["PJRT_HEADER"], theirs, tmp_path / "theirs"),
    )
    assert dict(zip(theirs, got, strict=True)) == dict(zip(theirs, wanted, strict=True))
