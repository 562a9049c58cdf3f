"""Which statements of a level's cell still run after an error above them."""

import ast


def only_defines(statement: ast.AST | None) -> bool:
    if isinstance(statement, ast.Assign):
        return isinstance(statement.value, ast.Constant | ast.Dict | ast.Lambda)
    return isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)
