version: 1
name: faults
summary: Planted faults, each beside its corrected twin
dtypes: [float32]
inputs: {x: T}
outputs: {y: T}
attributes: {line: int, bad: bool, blocks: int}
