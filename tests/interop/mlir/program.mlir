// The functions that program.h declares.
!v = memref<8xi32>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    // y = x * factor + term
    gpu.func @affine(%x: !v, %y: !v, %factor: i32, %term: i32) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %i = gpu.global_id x
      %value = memref.load %x[%i] : !v
      %product = arith.muli %value, %factor : i32
      %sum = arith.addi %product, %term : i32
      memref.store %sum, %y[%i] : !v
      gpu.return
    }
    // y[at] = flag ? short + real : 0
    gpu.func @scalars(%y: !v, %flag: i1, %short: i16, %real: f64, %at: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %zero = arith.constant 0 : i32
      %a = arith.extsi %short : i16 to i32
      %b = arith.fptosi %real : f64 to i32
      %sum = arith.addi %a, %b : i32
      %value = arith.select %flag, %sum, %zero : i32
      memref.store %value, %y[%at] : !v
      gpu.return
    }
  }

  func.func @affine(%x: !v, %y: !v, %factor: i32, %term: i32) attributes {llvm.emit_c_interface} {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @kernels::@affine blocks in (%c8, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : !v, %y : !v, %factor : i32, %term : i32)
    return
  }

  func.func @forks(%host: !v, %rounds: index) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %start = gpu.wait async
    %x, %allocated = gpu.alloc async [%start] () : !v
    %uploaded = gpu.memcpy async [%allocated] %x, %host : !v, !v
    gpu.wait [%uploaded]
    scf.for %round = %c0 to %rounds step %c1 {
      %t0 = gpu.wait async
      %y, %t1 = gpu.alloc async [%t0] () : !v
      %t2 = gpu.launch_func async [%t1] @kernels::@affine blocks in (%c8, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%x : !v, %y : !v, %one : i32, %one : i32)
      %t3 = gpu.wait async
      %z, %t4 = gpu.alloc async [%t3] () : !v
      %t5 = gpu.memset async [%t4] %z, %one : !v, i32
      %t6 = gpu.wait async [%t2, %t5]
      %t7 = gpu.memcpy async [%t6] %z, %y : !v, !v
      %t8 = gpu.launch_func async [%t7] @kernels::@affine blocks in (%c8, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%z : !v, %x : !v, %one : i32, %one : i32)
      %t9 = gpu.dealloc async [%t8] %y : !v
      %t10 = gpu.dealloc async [%t9] %z : !v
      gpu.wait [%t10]
    }
    %done = gpu.wait async
    %downloaded = gpu.memcpy async [%done] %host, %x : !v, !v
    %freed = gpu.dealloc async [%downloaded] %x : !v
    gpu.wait [%freed]
    return
  }

  func.func @through_shared_memory(%flag: i1, %short: i16, %real: f64) -> i32 {
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %y = gpu.alloc host_shared () : !v
    gpu.launch_func @kernels::@scalars clusters in (%c1, %c1, %c1) blocks in (%c1, %c1, %c1)
        threads in (%c1, %c1, %c1) args(%y : !v, %flag : i1, %short : i16, %real : f64, %c5 : index)
    %result = memref.load %y[%c5] : !v
    %t0 = gpu.wait async
    %t1 = gpu.dealloc async [%t0] %y : !v
    gpu.wait [%t1]
    return %result : i32
  }

  func.func @in_registered_memory(%host: !v) attributes {llvm.emit_c_interface} {
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %unranked = memref.cast %host : !v to memref<*xi32>
    gpu.host_register %unranked : memref<*xi32>
    func.call @affine(%host, %host, %two, %one) : (!v, !v, i32, i32) -> ()
    gpu.host_unregister %unranked : memref<*xi32>
    return
  }

  func.func @download_to_the_stack(%x: !v) attributes {llvm.emit_c_interface} {
    %local = memref.alloca() : !v
    %t0 = gpu.wait async
    %t1 = gpu.memcpy async [%t0] %local, %x : !v, !v
    gpu.wait [%t1]
    return
  }

  func.func @use_device(%device: i32) {
    gpu.set_default_device %device
    return
  }
}
