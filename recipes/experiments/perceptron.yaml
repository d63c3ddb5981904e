name: 20 inputs, no hidden layer
description: A single tanh neuron learns another, from inputs whose variances span two decades.
network: {layers: [20, 1], activation: tanh}
condition: 100
batch: 10
steps: 400
plain_steps: 1000
refresh: 10
metric_inputs: 400
damping: 0.0001
seeds: 7
