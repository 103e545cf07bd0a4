"""From summable bounds to statements about whole runs: Borel–Cantelli and the strong law."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from sgdlln.symbolic.calculus.hypotheses import symbol_of
from sgdlln.symbolic.calculus.ranges import never_negative
from sgdlln.symbolic.checking.claims import Premises, is_defined, knowledge, stated
from sgdlln.symbolic.checking.series import converges
from sgdlln.symbolic.errors import CheckError
from sgdlln.symbolic.forms import typeset
from sgdlln.symbolic.notation import Pr, latex
from sgdlln.symbolic.proving.growth import Growth
from sgdlln.symbolic.rules.steps import AT_MOST, Derived, Steps, require_endless
from sgdlln.symbolic.rules.tails import Maximum, kolmogorov, markov


def borel_cantelli(bound: Derived, index: sp.Symbol, given: Premises = ()) -> Derived:
    """Show that the bounds have a finite sum, so that only finitely many of the events happen.

    Parameters
    ----------
    bound : Derived
        A bound on a probability, from `markov` or another rule.
    index : Symbol
        The positive integer that numbers the events.
    given : list of relations, optional
        Premises under which the series converges.

    Returns
    -------
    Derived
        Its result, 0, is the probability that infinitely many of the events happen.

    Notes
    -----
    See :ref:`sec-borel-cantelli`.

    Examples
    --------
    >>> from sgdlln.symbolic import iid
    >>> n = sp.Symbol("n", integer=True, positive=True)
    >>> X = iid("X", mean=0, variance=1)
    >>> borel_cantelli(markov(Pr(abs(X(n)) >= n)), n).result
    0
    """
    is_chance = isinstance(bound, Derived) and isinstance(bound.first, Pr)
    if not is_chance or any(row.relation not in ("=", AT_MOST) for row in bound.rows):
        raise CheckError(
            "borel_cantelli takes a bound from markov or another rule, without a limit"
        )
    if not (index.is_integer and index.is_positive and index in bound.first.free_symbols):
        raise CheckError(f"{index} must be a positive integer symbol that numbers the events")
    over = (index, 1, sp.oo)
    steps = Steps(sp.Sum(bound.first, over))
    with steps.stopping():
        require_endless(bound.first, index)
        if restricted := [p for p in (*bound.on_counts, *stated(given)) if p.has(index)]:
            raise CheckError(
                f"Borel–Cantelli needs a bound for every {index}, not only if {restricted[0]}"
            )
        steps.add(AT_MOST, sp.Sum(bound.last, over), "the bound on each probability")
        if bound.exponents and not any((e / index).has(index) for e in bound.exponents):
            why = "a geometric series: the least exponent is negative, since it falls from 0"
        else:
            why = _why_summable(bound.last, index, given)
        steps.add("<", sp.oo, why, given)
        event = typeset(bound.first.args[0])
        often = rf"\mathbb{{P}}\left({event} \text{{ infinitely often}}\right)"
        steps.add("=", sp.S.Zero, "the Borel–Cantelli lemma", left=often)
    return steps.done()


def strong_law(
    terms: Any,
    power: int = 2,
    checkpoints: sp.Expr | None = None,
    between: Callable[[Pr], Derived] = kolmogorov,
) -> Derived:
    """Prove that the running mean of a sequence converges almost surely, and find its limit.

    Parameters
    ----------
    terms : function
        A declared sequence.
    power : int, default 2
        The power for Markov's inequality.
    checkpoints : Expr, optional
        Increasing times, such as ``2**k``, at which to apply it. By default, every time.
    between : {kolmogorov, union_bound}
        The rule that bounds the walk between two checkpoints.

    Returns
    -------
    Derived
        The whole proof. Its result is the limit.

    Notes
    -----
    See :ref:`sec-fourth-moment` and :ref:`sec-five-steps`.

    Examples
    --------
    >>> from sgdlln.symbolic import iid
    >>> k = sp.Symbol("k", integer=True, positive=True)
    >>> strong_law(iid("X", mean=3, variance=1), checkpoints=2**k).result
    3
    """
    if not isinstance(terms, sp.FunctionClass) or not hasattr(terms, "hypotheses"):
        raise CheckError(f"strong_law takes a declared sequence such as iid('X', ...), not {terms}")
    # Dummies, since the reader's moments may use the same letters.
    n, i, j = sp.symbols("n i j", integer=True, positive=True, cls=sp.Dummy)
    tolerance = sp.Dummy("varepsilon", positive=True)
    time = n if checkpoints is None else sp.sympify(checkpoints)
    if len(time.free_symbols) != 1:
        raise CheckError(f"the checkpoints {time} must be a formula in one symbol, such as 2**k")
    k = n if checkpoints is None else sp.Dummy(str(*time.free_symbols), integer=True, positive=True)
    time = time.subs(*time.free_symbols, k)
    gap = sp.expand(time.subs(k, k + 1) - time - 1)
    if not (time.is_integer and never_negative(time - 1) and never_negative(gap)):
        raise CheckError(
            f"cannot show that the checkpoints {checkpoints} are increasing positive integers"
        )

    steps = Steps(sp.Sum(terms(i), (i, 1, n)) / n)
    with steps.stopping():
        mean = terms.hypotheses.moment(1)

        def walk(first: Any, last: Any) -> sp.Expr:
            return sp.Abs(sp.Sum(terms(i) - mean, (i, first, last)), evaluate=False)

        def rarely(size: sp.Expr, rule: Callable[[Pr], Derived]) -> None:
            event = Pr(size >= tolerance * time)
            bound = rule(event)
            if not isinstance(bound, Derived) or bound.first != event:
                raise CheckError("between must be a rule such as kolmogorov or union_bound")
            steps.include(bound)
            steps.include(borel_cantelli(bound, k))

        rarely(walk(1, time), lambda event: markov(event, power))
        why = r"this holds for each of $\varepsilon = 1, 1/2, 1/3, \dots$"
        if gap != 0:
            block = Maximum(walk(time + 1, time + j), (j, 1, gap))
            rarely(block, between)
            error = sp.Abs(steps.first - mean, evaluate=False)
            within = f"{latex(time)} \\le n < {latex(time.subs(k, k + 1))}"
            parts = (walk(1, time) + block) / time
            steps.add(AT_MOST, parts, "the triangle inequality", [within], latex(error))
            why = rf"almost surely that is below $2\varepsilon$ from some time on, and {why}"
        average = rf"\bar{{{symbol_of(terms.hypotheses)}}}_n"
        steps.add(r"\xrightarrow{\text{a.s.}}", mean, why, left=average)
    return steps.done()


def _why_summable(term: sp.Expr, k: sp.Symbol, given: Premises) -> str:
    """Compare each part of `term` with a power of k or a geometric sequence."""
    known = knowledge(stated(given), term)
    growth = Growth(k, known)
    parts = [term] if term.is_rational_function(k) else sp.Add.make_args(sp.expand(term))
    orders = [growth.order(part) for part in parts]
    plain = all(order and order.scale != 0 and order.logs == 0 for order in orders)
    if not (plain and is_defined(term, known)):
        try:
            return converges(sp.Sum(term, (k, 1, sp.oo)), given=given).rows[-1].why
        except CheckError:
            raise CheckError(
                f"Borel–Cantelli needs a finite sum, and that of {term} was not shown to be"
            ) from None
    reasons = []
    for _, ratio, power, _ in filter(None, orders):
        if growth.shows(1 - ratio**2):
            reason = f"a geometric series with ratio ${latex(ratio)}$"
            reasons.append(reason if power == 0 else f"{reason}, times a power of ${latex(k)}$")
        elif ratio == 1 and growth.shows(-1 - power):
            reasons.append(f"the convergent series of ${latex(k**power)}$")
        else:
            size = k**power * ratio**k
            fault = "does not tend to 0" if size == 1 else f"is of order {size}"
            fault = fault.replace(str(k), k.name)
            raise CheckError(
                f"Borel–Cantelli needs the bounds to have a finite sum, and this one {fault}"
            )
    return f"by comparison with {', and with '.join(dict.fromkeys(reasons))}"
