"""A Llama in MindSpore's graph mode, with our operators running on the CPU."""
