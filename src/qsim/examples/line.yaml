name: Machining line
description: Four machines that break down, with small buffers between them and one fitter.
time_unit: min

# What do buffers buy? Try `qsim sweep example:line --vary buffer=0,2,5,10,20`.
params: {buffer: 5}
scenarios:
  larger buffers: {buffer: 15}
  second fitter: {fitter.capacity: 2}

nodes:
  - {type: resource, name: fitter, capacity: 1}

  # With no gap and `on_full: block`, the saw never waits for material.
  - {type: source, name: stock, arrival: 0, on_full: block, to: saw}
  - type: server
    name: saw
    service: 1 min
    queue: 0
    breakdown: {mtbf: {exp: 4 h}, mttr: {lognormal: [12, 6]}, clock: busy, needs: fitter}
    to: lathe
  - type: server
    name: lathe
    service: {tri: [45 s, 54 s, 72 s]}
    queue: $buffer
    breakdown: {mtbf: {exp: 2 h}, mttr: {lognormal: [10, 5]}, clock: busy, needs: fitter}
    to: mills
  - type: server
    name: mills
    units: 2
    service: {normal: [100 s, 10 s]}
    queue: $buffer
    breakdown: {mtbf: {weibull: [1.5, 5 h]}, mttr: {exp: 20}, clock: busy, needs: fitter}
    to: grinder
  - type: server
    name: grinder
    service: {uniform: [40 s, 56 s]}
    queue: $buffer
    breakdown: {mtbf: {exp: 6 h}, mttr: {exp: 15}, clock: busy, needs: fitter}
    to: [{to: good, p: 0.97}, {to: scrap, p: 0.03}]
  - {type: sink, name: good}
  - {type: sink, name: scrap}

run: {until: 8 d, warmup: 1 d, replications: 40}
