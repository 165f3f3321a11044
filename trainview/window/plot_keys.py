"""The keys of the plots."""

from trainview.window.bindings import Binding

PLOT_BINDINGS: tuple[Binding, ...] = ()
