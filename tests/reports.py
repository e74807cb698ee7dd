"""Reads from the source which steps and findings can be made, and the keys of their data.

It follows each argument of `Step`, `Finding` and `Obstacle` back, through variables, parameters and returns, to
the literals that it can be. What it cannot follow is an error, so nothing is passed over in silence.
"""

import ast
from collections import defaultdict
from os.path import commonpath
from pathlib import Path
from typing import NamedTuple

from projections.engine.state import Obstacle
from projections.engine.steps_and_findings import Finding, Step


class Function(NamedTuple):
    path: Path
    node: ast.FunctionDef


class Reports:
    def __init__(self, folder):
        self.functions, self.calls = defaultdict(list), defaultdict(list)
        for path in sorted(folder.rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.FunctionDef):
                    function = Function(path, node)
                    self.functions[node.name].append(function)
                    for call in ast.walk(node):
                        if isinstance(call, ast.Call):
                            self.calls[_name(call.func)].append((call, function))

    def step_rules(self):
        return self._texts(list(self._given(Step, "rule")))

    def finding_codes(self):
        return self._texts([*self._given(Finding, "code"), *self._given(Obstacle, "code")])

    def data_keys(self):
        found = [*self._given(Step, "data"), *self._given(Finding, "data")]
        keys = set(Obstacle.__struct_fields__)
        while found:
            node, function = found.pop()
            assert isinstance(node, ast.Dict), _lost(node, function)
            for key, value in zip(node.keys, node.values, strict=True):
                if key is None:
                    found += self._literals(value, function)
                else:
                    keys |= self._texts([(key, function)])
        return keys

    def _texts(self, found):
        for node, function in found:
            assert isinstance(node, ast.Constant), _lost(node, function)
        return {node.value for node, _ in found if node.value}

    def _given(self, model, field):
        for call, function in self.calls[model.__name__]:
            if argument := _arguments(call, model.__struct_fields__).get(field):
                yield from self._literals(argument, function)

    def _literals(self, node, function, seen=frozenset()):
        if node in seen:
            return
        match node:
            # Nothing, or what another report or obstacle already has.
            case ast.Constant(None) | ast.Attribute(attr="code" | "rule" | "data") | ast.Call(ast.Name("to_builtins")):
                return
            case ast.IfExp(_, one, other) | ast.BinOp(one, ast.BitOr(), other):
                origins = [(one, function), (other, function)]
            case ast.BoolOp(_, values):
                origins = [(value, function) for value in values]
            case ast.Name(name):
                origins = [*_assigned(name, function), *self._passed(name, function)]
                assert origins, _lost(node, function)
            case ast.Call(callee) | (ast.Attribute() as callee) if called := self._nearest(_name(callee), function):
                returns = (each for each in ast.walk(called.node) if isinstance(each, ast.Return))
                origins = [(each.value, called) for each in returns if each.value]
            case _:
                yield node, function
                return
        for origin, where in origins:
            yield from self._literals(origin, where, seen | {node})

    def _passed(self, name, function):
        signature = function.node.args
        positional = [each.arg for each in signature.posonlyargs + signature.args if each.arg != "self"]
        named = {each.arg for each in signature.args + signature.kwonlyargs}
        defaults = dict(zip(reversed(positional), reversed(signature.defaults), strict=False))
        if name in defaults:
            yield defaults[name], function
        for call, caller in self.calls[function.node.name]:
            if self._nearest(function.node.name, caller) != function:
                continue
            if signature.kwarg and signature.kwarg.arg == name:
                extra = [each for each in call.keywords if each.arg not in named]
                keys = [each.arg and ast.Constant(each.arg) for each in extra]
                yield ast.Dict(keys, [each.value for each in extra]), caller
            elif name in (*positional, *named) and (argument := _arguments(call, positional).get(name)):
                yield argument, caller

    def _nearest(self, name, caller):
        """Of the functions of one name, a call means the one nearest to it in the tree of files."""
        return max(
            self.functions.get(name, ()),
            key=lambda each: len(commonpath([each.path, caller.path])),
            default=None,
        )


def _assigned(name, function):
    for node in ast.walk(function.node):
        match node:
            case ast.Assign([ast.Subscript(ast.Name(target), key)], value) if target == name:
                yield ast.Dict([key], [value]), function
            case (
                ast.Assign([ast.Name(target)], value)
                | ast.AnnAssign(ast.Name(target), _, value)
                | ast.AugAssign(ast.Name(target), _, value)
                | ast.NamedExpr(ast.Name(target), value)
            ) if target == name and value:
                yield value, function


def _arguments(call, positional):
    return dict(zip(positional, call.args, strict=False)) | {each.arg: each.value for each in call.keywords}


def _name(callee):
    return getattr(callee, "id", None) or getattr(callee, "attr", None)


def _lost(node, function):
    return f"{function.path}, {function.node.name}: cannot follow `{ast.unparse(node)}` to a literal"
