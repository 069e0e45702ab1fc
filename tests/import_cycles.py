"""An import-linter contract that forbids import cycles, including type-only imports."""

from importlinter import Contract, ContractCheck, output


class NoCycles(Contract):
    def check(self, graph, verbose):
        cycles = [
            (module, *chain)
            for module in sorted(graph.modules)
            for imported in graph.find_modules_directly_imported_by(module)
            if (chain := graph.find_shortest_chain(imported, module))
        ]
        return ContractCheck(kept=not cycles, metadata={"cycles": cycles})

    def render_broken_contract(self, check):
        for cycle in check.metadata["cycles"]:
            output.print_error(" -> ".join(cycle))
