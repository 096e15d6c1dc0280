subdir('sources')
subdir('machine')
subdir('counters')
