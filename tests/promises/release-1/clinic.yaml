time_unit: min
params: {nurses: 3}
scenarios:
  four: {nurses: 4}
nodes:
  - {type: source, name: door, arrival: {exp: 5}, to: care}
  - {type: server, name: care, units: $nurses, service: {exp: 12}, to: home}
  - {type: sink, name: home}
run: {until: 5 h, warmup: 1 h, replications: 6}
