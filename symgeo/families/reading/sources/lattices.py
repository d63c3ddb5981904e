"""Spin systems, given by their energy or by their transfer matrix."""

from symgeo.families.model import Model, Potential
from symgeo.families.reading.context import Context
from symgeo.families.reading.sources.basic import ordered_variables
from symgeo.families.sources.spins import boltzmann_source
from symgeo.families.sources.transfer import free_energy


def hamiltonian(context: Context) -> Model:
    energy, space = context.formula(context.field("hamiltonian")), context.space()
    return Model(boltzmann_source(energy, ordered_variables(context), space), space)


def transfer_matrix(context: Context) -> Model:
    matrix, space = context.matrix(context.field("transfer_matrix")), context.space()
    return Model(Potential(free_energy(matrix, space)), space)
