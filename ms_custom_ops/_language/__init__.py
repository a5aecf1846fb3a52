"""Writes new operator folders: from a template, or compiled from a formula or a numpy function.

A formula is parsed (parser.py), and a function is traced (tracer.py) and cut into parts of one length (axes.py). Both
give a typed graph (expression.py) of the primitives in one table (primitives.py). The passes after that are
differentiation (derivatives.py), splitting at reductions (stages.py), lowering (steps.py), buffer allocation
(buffers.py) and printing (statements.py), into the elementwise frame (kernel_writer.py) or that of rows
(row_writer.py).
"""
