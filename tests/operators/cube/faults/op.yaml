version: 1
name: cube_faults
summary: Planted faults of cube cores, each beside its corrected twin
dtypes: [float16]
inputs: {x: T}
outputs: {y: {type: float32, zeroed: true}}
attributes: {line: int, bad: bool, blocks: int, kernel_type: int}
