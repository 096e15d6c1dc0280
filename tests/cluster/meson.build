foreach name : ['two_hosts', 'slurm']
  test(name.replace('_', '-'), find_program(name + '_test.sh'), args: spmvlab.full_path(),
    depends: [spmvlab, worker], is_parallel: false, timeout: 300)
endforeach
