"""Moves text to where it belongs: plans the change on an overlay, then applies it.

candidates -> select (sections, with their twins) -> place (destinations/) -> edit -> verify -> apply
"""
