name: Fisher efficiency of online learning
description: A linear neuron learns from one example a step, on inputs whose variances span two decades.
measure: efficiency
network: {layers: [5, 1], activation: linear}
condition: 100
noise: 1
steps: 5000
refresh: 500
metric_inputs: 1000
rates: [0.1, 0.3, 1, 3]
seeds: 400
