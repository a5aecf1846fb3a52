"""A Llama in MindSpore's graph mode, with our swiglu, add_rms_norm and topk running on the CPU."""
