name: Two-shift plant
description: Presses feed assembly over a belt, and vehicles take full pallets to the dock.
time_unit: min

scenarios:
  one vehicle: {vehicles.vehicles: 1}
  full late shift: {assembly.schedule: {period: 1 d, steps: [["6:00", "22:00", 4]]}}

nodes:
  - {type: resource, name: mechanic, capacity: 1}

  - type: source
    name: orders
    rate: {period: 1 d, steps: [["6:00", "21:00", 40]]}
    per: 1 h
    to: presses
  - type: server
    name: presses
    units: 2
    service: {tri: [1.5, 2, 3.1]}
    shifts: &two_shifts {period: 1 d, windows: [["6:00", "22:00"]]}
    breakdown: {mtbf: {exp: 10 h}, mttr: {lognormal: [25, 15]}, clock: busy, needs: mechanic}
    to: belt
  - type: conveyor                          # metres, and metres a minute
    name: belt
    length: 24
    speed: 6
    pitch: 1.2
    shifts: *two_shifts
    to: assembly
  - type: server
    name: assembly
    service: {lognormal: [4.8, 1]}
    schedule: {period: 1 d, steps: [["6:00", "14:00", 4], ["14:00", "22:00", 3]]}
    on_close: finish                        # nobody leaves in the middle of a job
    queue: 2
    to: palletiser
  - {type: combine, name: palletiser, size: 6, to: vehicles}
  - type: agv
    name: vehicles
    vehicles: 2
    speed: 45
    graph:
      nodes: {hall: [0, 0], corner: [60, 0], yard: [0, 80], dock: [60, 80]}
      edges:                                # a one-way loop
        - [hall, corner, {oneway: true}]
        - [corner, dock, {oneway: true}]
        - [dock, yard, {oneway: true}]
        - [yard, hall, {oneway: true}]
    pick: hall
    drop: dock
    load: 1
    unload: {uniform: [1, 2]}
    to: shipped
  - {type: sink, name: shipped}             # counts pallets

run: {until: 22 d, warmup: 2 d, replications: 40}
