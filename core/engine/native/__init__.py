"""A small language, embedded in Python, for loops that LLVM turns into vector instructions.

Running a function written with these values computes nothing: it writes machine code. A `Value` is one
number or a pack of them, one a lane, so code for many replicas at once reads like code for one.
Ordinary Python numbers are known while the code is written, so loops and branches over them disappear.
"""
