# The test-and-repair shop of Rossetti, Simulation Modeling using the Kotlin Simulation Library,
# section 8.3, run for a year of two shifts on five days a week. Distances are in metres.
name: Test and repair
description: Porters carry parts from diagnosis through their test plans to repair.
time_unit: min

# Are three porters needed?
scenarios:
  two porters: {porters.vehicles: 2}
  one porter: {porters.vehicles: 1}

kinds:
  plan 1:
    route:
      - diagnosis
      - {at: test 2, service: {lognormal: {mean: 20, sd: 4.1}}}
      - {at: test 3, service: {lognormal: {mean: 12, sd: 4.2}}}
      - {at: test 2, service: {lognormal: {mean: 18, sd: 4.3}}}
      - {at: test 1, service: {lognormal: {mean: 16, sd: 4}}}
      - {at: repair, service: {tri: [30, 60, 80]}}
      - out
  plan 2:
    route:
      - diagnosis
      - {at: test 3, service: {lognormal: {mean: 12, sd: 4}}}
      - {at: test 1, service: {lognormal: {mean: 15, sd: 4}}}
      - {at: repair, service: {tri: [45, 55, 70]}}
      - out
  plan 3:
    route:
      - diagnosis
      - {at: test 1, service: {lognormal: {mean: 18, sd: 4.2}}}
      - {at: test 3, service: {lognormal: {mean: 14, sd: 4.4}}}
      - {at: test 1, service: {lognormal: {mean: 12, sd: 4.3}}}
      - {at: repair, service: {tri: [30, 40, 60]}}
      - out
  plan 4:
    route:
      - diagnosis
      - {at: test 2, service: {lognormal: {mean: 24, sd: 4}}}
      - {at: test 3, service: {lognormal: {mean: 30, sd: 4}}}
      - {at: repair, service: {tri: [35, 65, 75]}}
      - out

nodes:
  - type: source
    name: parts
    arrival: {exp: 20}
    kind: {choice: {plan 1: 0.25, plan 2: 0.125, plan 3: 0.375, plan 4: 0.25}}
    to: next
  - {type: server, name: diagnosis, units: 2, service: {exp: 30}, via: porters, to: next}
  - {type: server, name: test 1, via: porters, to: next}
  - {type: server, name: test 2, via: porters, to: next}
  - {type: server, name: test 3, via: porters, to: next}
  - {type: server, name: repair, units: 3, to: next}
  - {type: sink, name: out}
  - type: agv
    name: porters
    vehicles: 3
    speed: {tri: [22.86, 45.72, 52.5]}
    distances:
      diagnosis: {test 1: 40, test 2: 70, test 3: 90, repair: 100}
      test 1: {diagnosis: 43, test 2: 10, test 3: 60, repair: 80}
      test 2: {diagnosis: 70, test 1: 15, test 3: 65, repair: 20}
      test 3: {diagnosis: 90, test 1: 80, test 2: 60, repair: 25}
      repair: {diagnosis: 110, test 1: 85, test 2: 25, test 3: 30}

run: {until: 52 * 5 * 16 h, replications: 20}
