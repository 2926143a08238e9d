# Every type of node, field and form of format 1. Never edit this file: it must load as it is.
format: 1
name: Works
description: A little of everything.
time_unit: min
params: {c: 2, pace: 1.5}
scenarios:
  wide: {c: 3, spare.queue: 4}
kinds:
  rush: {priority: 1, attrs: {size: 2}}
  tour: {route: [{at: study, service: {exp: 1}}, out]}
nodes:
  - type: source
    name: door
    rate: {step: 100, values: [18, 36, 12], repeat: false}
    per: 1 h
    rate_factor: {gamma: {mean: 1, sd: 0.1}}
    kind: {choice: {plain: 3, rush: 1}}
    attrs: {size: {uniform: [1, 3]}}
    batch: {poisson: 1.2}
    to: hall
  - {type: source, name: orders, trace: orders.csv, onFull: block, to: hall}
  - {type: source, name: visits, times: [5, 65, 65, 65, "1:30"], kind: tour, to: next}
  - type: source
    name: web
    arrival: {hyperexp: {mean: 4, sd: 6}}
    start: 30 s
    stop: 4 h
    max: 60
    priority: 2
    to: {by: present, of: pool, at: [0, 5], values: [pool, out]}
  - {type: burst, name: crowd, count: 12, at: {uniform: [0, 30]}, kind: plain, attrs: {size: 1}, to: hall}
  - {type: resource, name: crew, capacity: 2, preempt: resume}
  - {type: resource, name: tray, schedule: {step: 40, values: [6, 3]}, overtake: false}
  - type: junction
    name: hall
    to: {least: [desk, {to: spare, extra: 1}], count: work, available: true, jockey: 2}
  - type: server
    name: desk
    units: $c
    service: {by: kind, map: {rush: {const: 1}}, default: {lognormal: [2, 1]}}
    discipline: priority
    preempt: resume
    setup: 0.3
    needs: [{resource: crew, n: 1}]
    renege: {after: {weibull: [1.5, 20]}, to: out}
    leaves: hall
    to: take
  - type: server
    name: spare
    service: {erlang: [3, 2]}
    queue: 2
    discipline: {lowest: size}
    overflow: pool
    balk: {p: 1/10}
    shifts: {period: 24, windows: [[2, 20]]}
    on_close: finish
    breakdown: {mtbf: {exp: {rate: 0.03}}, mttr: {tri: [1, 2, 4]}, clock: busy, needs: [{resource: crew, priority: 1}]}
    leaves: hall
    to: take
  - {type: server, name: pool, service: {gamma: {shape: 0.5, scale: 3}}, discipline: sharing, initial: 1, to: out}
  - type: server
    name: study
    queue: 0
    schedule: {period: 1 h, steps: [[0, 45, 2]]}
    to: next
  - {type: seize, name: take, needs: [{resource: tray}], queue: 3, to: fork}
  - {type: split, name: fork, into: [belt, {first: [carts, belt]}]}
  - {type: conveyor, name: belt, length: 3, speed: $pace, pitch: 0.5, to: meet}
  - type: agv
    name: carts
    graph:
      nodes: {a: [0, 0], b: [1, 1]}
      edges: [[a, b], [b, a, 1, {oneway: true}]]
    vehicles: 2
    speed: 3 - 2*$pace/3
    pick: a
    drop: b
    home: a
    load: {normal: [0.5, 0.5]}
    unload: 0.1
    queue: 4
    to: meet
  - {type: join, name: meet, to: give}
  - {type: release, name: give, resources: [tray], to: {cycle: [box, walk]}}
  - {type: combine, name: box, size: 3, timeout: 6, to: lock}
  - {type: gate, name: lock, shifts: {period: 10, windows: [[0, 7]]}, to: unbox}
  - {type: separate, name: unbox, to: walk}
  - type: delay
    name: walk
    set: {slow: {mix: [[{empirical: [[1, 2], [2.5, 1]]}, 9], [{attr: size}, 1]]}}
    time: {attr: slow}
    to: [{to: out, p: 9}, {to: {by: kind, map: {rush: hall}, default: out}, p: 1}]
  - {type: sink, name: out}
measures:
  waits: {of: wait, at: [desk, spare], over: all, percentiles: [90], within: [1]}
  rushed: {of: cycle, at: [out], kind: rush}
  crowding: {of: present, at: [desk, pool], within: [2]}
run: {until: 5 h, warmup: 20, replications: 30, seed: 7}
