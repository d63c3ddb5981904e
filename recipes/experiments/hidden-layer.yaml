name: 20 inputs, 10 hidden units
description: A two-layer network learns another, from inputs whose variances span two decades.
network: {layers: [20, 10, 1], activation: tanh}
condition: 100
batch: 50
steps: 1000
plain_steps: 6000
refresh: 25
metric_inputs: 1000
damping: 0.05
rates: [0.01, 0.03, 0.1, 0.3, 1, 3]
seeds: 5
