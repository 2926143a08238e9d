# The machines of Karl Kempf's "Intel Five-Machine Six Step Mini-Fab Description". Times include
# loading and unloading. Left out are its people and transport, the limits on stock, the loss of a
# lot in a failure, and the special rules for test lots.
name: MiniFab
description: Two layers of diffusion, implant and lithography, with batches, setups and maintenance.
time_unit: min

variables: {mounted_layer: 1, mounted_product: {label: a}}    # what lithography is set up for

nodes:
  - type: source
    name: starts
    arrival: 2 h                    # 84 lots a week
    attrs: {product: {choice: {a: 51, b: 30, test: 3}}, layer: 1}
    to: diffusion
  - type: server
    name: diffusion
    units: 2
    # Layers never share a furnace, and in the second, neither do the products.
    batch: {min: 3, max: 3, same: "0 if layer == 1 else 1 + (product == 'b')"}
    service: {by: layer, map: {1: 285, 2: 315}}
    breakdown: {name: maintenance, every: 1 d, mttr: 75, planned: true, defer: true}
    to: {by: layer, map: {1: implant, 2: lithography}}
  - type: server
    name: implant
    units: 2
    service: {by: layer, map: {1: 60, 2: 80}}
    breakdown:
      - {name: maintenance, every: 12 h, mttr: 2 h, planned: true, defer: true}
      # Twice a week for each machine, as in the description's table of capacity.
      - {name: emergency, mtbf: {uniform: [51 h, 103 h]}, mttr: {uniform: [6 h, 8 h]}}
    to: {by: layer, map: {1: lithography, 2: diffusion}}
  - type: server
    name: lithography
    set:                            # a setup comes between kinds, so each mask is one
      kind:
        by: layer
        map:
          1: {by: product, map: {a: a1, b: b1, test: test1}}
          2: {by: product, map: {a: a2, b: b2, test: test2}}
    setup: 5 if layer == mounted_layer else 10 if product == mounted_product else 12
    discipline: {lowest: 2 * (layer != mounted_layer) + (product != mounted_product)}
    service: {by: layer, map: {1: 75, 2: 30}}
    breakdown: {name: maintenance, every: 12 h, mttr: 30, planned: true, defer: true}
    on_finish: mounted_layer = layer; mounted_product = product; layer += 1
    to: {by: layer, map: {2: implant, 3: outs}}
  - {type: sink, name: outs}

measures:
  # The share of a machine's available time that goes to lots, setups aside.
  diffusion_load: {formula: diffusion.utilization / (1 - diffusion.down)}
  implant_load: {formula: implant.utilization / (1 - implant.down)}
  lithography_load:
    formula: (lithography.utilization - lithography.setting_up) / (1 - lithography.down)

scenarios:
  first come first served: {lithography.discipline: fifo}

run: {until: 420 d, warmup: 70 d, replications: 20}
