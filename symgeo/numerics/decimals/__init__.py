"""The slow, sure way of generated code, on the standard library's `decimal`.

But for `code`, the source of these modules is copied on demand, so they use NumPy, SciPy and each other alone.
A function works at the precision of the context. It raises ArithmeticError where it has no real value, and
RuntimeError where the value would take too much work.
"""
