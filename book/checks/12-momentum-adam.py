"""Holds the prose of chapter 12 to its code."""

import numpy as np
import sympy as sp
from chapter import (
    K,
    ball,
    beta,
    corrected,
    distances,
    eta,
    exact_scatter,
    floor,
    h,
    kinked,
    lam,
    least,
    long_run,
    moves,
    mu,
    nesterov,
    path,
    raw,
    root,
    rules,
    scatter,
    sigma,
    solved_paths,
    t,
    theta,
    tuned,
    weight,
    x,
)
from proofread import Page, edited

import sgdlln
from sgdlln.labs import load
from sgdlln.models import heavy_ball
from sgdlln.symbolic import Derivation, Ex, Update, iid, random_sequence
from sgdlln.symbolic.algebra import prove_equal

page, Q = Page("12-momentum-adam"), sp.Rational
now, before, xi = sp.symbols(r"theta_t \theta_{t-1} xi_t", real=True)
r, c, a_ = sp.symbols("r c a", real=True)
a, after = 1 + beta - eta * h, a_ * now - beta * before - eta * xi
parabola = x**2 - a * x + beta
low, high = (1 - sp.sqrt(beta)) ** 2, (1 + sp.sqrt(beta)) ** 2
prove_equal(sp.discriminant(parabola, x), (eta * h - low) * (eta * h - high))
edge = ball.stability(theta(t) ** 2).result.rhs * h
g_t, v_before, v_t = sp.symbols("g_t v_{t-1} v_t", real=True)
velocity_step, position_step = beta * v_before + g_t, now - eta * v_t
page.formula(
    "eq-velocity", v_t, "=", velocity_step, r", \theta_{t+1} =", position_step, ", v_{-1} = 0"
)
meanings = {v_before: (before - now) / eta, g_t: h * now + xi}
prove_equal(position_step.subs(v_t, velocity_step).subs(meanings), after.subs(a_, a))
page.formula("eq-heavy-ball", r"\theta_{t+1} =", after, ",", a_, "=", a)
page.formula("eq-characteristic", parabola, "= 0", names={"a": a})
prove_equal(parabola, x**2 - after.subs({now: x, before: 1, xi: 0, a_: a}))
page.formula("eq-heavy-ball-stable", eta * h, "<", edge)
page.formula(r"2(1 + \beta) - \eta h", parabola.subs(x, -1))
page.formula(
    r"\eta h\,(2(1 + \beta) - \eta h)",
    (1 + beta) ** 2 - a**2,
    "=",
    (1 + beta) ** 2 - a**2,
    names={"a": a},
)
page.formula("eq-heavy-ball-plateau", low, "<=", eta * h, "<=", high)
page.formula(
    "eq-polyak-tuning", sp.sqrt(beta), "=", root, ",", eta, "=", tuned, names={r"\kappa": K / lam}
)
page.number(
    "fall from {} to {}",
    np.log(0.1) / np.log(99 / 101),
    np.log(0.1) / np.log(float(root.subs({K: 100, lam: 1}))),
)
assert (tuned.subs({K: 25, lam: 1}), root.subs({K: 25, lam: 1}) ** 2) == (Q(1, 9), Q(4, 9))
assert all(np.allclose(distances[name], solved_paths[name], atol=0) for name in rules)
assert np.flatnonzero(distances["heavy ball"] > distances["β = 0"]).max() == 17
assert distances["heavy ball"].max() > 2 * distances["heavy ball"][0]
cycle = [Q(n, 1225) for n in (792, -2208, 2592)]
for i in range(3):
    assert cycle[i] == cycle[i - 1] - kinked(cycle[i - 1]) / 9 + Q(4, 9) * (
        cycle[i - 1] - cycle[i - 2]
    )
assert np.allclose(sorted(path[-3:]), sorted(map(float, cycle)))

point = sp.Symbol("point", real=True)
loss = sp.lambdify(
    point,
    sp.integrate(
        sp.Piecewise((25 * point, point < 1), (point + 24, point < 2), (25 * point - 24, True)),
        point,
    ),
)
gaps = loss(np.array(nesterov[1:]))
assert (gaps <= (1 - 1 / 5) ** np.arange(len(gaps)) * (gaps[0] + 3.3**2 / 2)).all()
ahead, slope = now + beta * (now - before), sp.Symbol("slope", real=True)
page.formula(
    "eq-nesterov",
    "y_t =",
    ahead,
    r", \theta_{t+1} =",
    x - eta * slope,
    names={"y_t": x, r"\nabla L(y_t)": slope},
)
landing = (ahead - eta * slope).subs({now: 3.3, before: 3.3, eta: 1 / 25, slope: kinked(3.3)})
assert np.isclose(float(landing), nesterov[2])
curvatures, earlier, point = np.array([1, 100]), np.ones(2), np.ones(2)
for count in range(1, 101):
    earlier, point = point, (1 - curvatures / 100) * (point + 9 / 11 * (point - earlier))
    assert curvatures @ point**2 / 2 <= 0.9**count * (101 / 2 + 1)
assert nesterov[-3:] == [0, 0, 0]

kicks = sp.symbols("xi_0:3", real=True)
echo, iterates = [0, 1], [x, x]
for kick in kicks:
    echo.append(a * echo[-1] - beta * echo[-2])
    iterates.append(a * iterates[-1] - beta * iterates[-2] - eta * kick)
echoes = sum(w * kick for w, kick in zip(echo[1:], reversed(kicks), strict=False))
meanings = {
    r"\mathbb{E}\theta_t": iterates[-1].subs(dict.fromkeys(kicks, 0)),
    r"\sum_{k=0}^{t-1} w_k\,\xi_{t-1-k}": echoes,
}
page.formula("eq-echoes", r"\theta_t =", iterates[-1], names=meanings)
limits = {Ex(theta(t) ** 2): r, Ex(theta(t - 1) ** 2): r, Ex(theta(t) * theta(t - 1)): c}
product, square = (
    ball.recursion(moment).last.subs(limits) for moment in (theta(t) * theta(t - 1), theta(t) ** 2)
)
page.formula("eq-yule-walker", "c =", product, ", r =", square, names={"a": a})
biased = edited(page, "mean=0", "mean=mu")
page.formula(r"\mu^2/h^2", biased.result - floor.result)
assert "stable" in str(edited(page, "beta * last_move", "1 * last_move"))
dependent = 'correlated("xi", 0, sigma**2, sp.S.Half)'
assert "given the past" in str(edited(page, 'iid("xi", mean=0, variance=sigma**2)', dependent))
page.formula("eq-heavy-ball-floor", r"\mathbb{E}\theta_t^2 \to", floor.result)
coin = sp.Lambda((eta, beta), floor.result.subs({h: 1, sigma: 1}))
page.number("floor, {} for the coin", coin(Q(1, 10), 0))
page.number("the floor is {}: nearly", coin(Q(1, 10), Q(9, 10)))
page.number(
    "is then {}, which is {} below", coin(Q(1, 100), Q(9, 10)), 1 - coin(Q(1, 100), Q(9, 10)) * 19
)
change = sp.factor(floor.result / floor.result.subs(beta, 0) - 1)
page.formula("eq-floor-change", change)
page.formula(r"\eta h > 1 + \beta", sp.solve(change, h)[0] * eta)
worked = {eta: Q(1, 10), beta: Q(16, 25), h: 1, sigma: 1}
height = floor.result.subs(worked)
page.formula("eq-worked-floor", height, r"\approx", round(1000 * height) / 1000)
page.number("runs from {} to {}", low.subs(worked), high.subs(worked))
page.number("rate is {}, against {}", heavy_ball.rate(0.1, 0.64), heavy_ball.rate(0.1, 0))
page.number("settles {} times", height / coin(Q(1, 10), 0))
assert np.isclose(heavy_ball.floor(0.1, 0.9), float(coin(Q(1, 10), Q(9, 10))))
assert coin(5, Q(1, 2)) < 0

b1, u, g = sp.Symbol("beta_1", positive=True), random_sequence("u"), iid("g", mu, sigma**2)
moving = Update({u(t + 1): b1 * u(t) + (1 - b1) * g(t)}, given=[b1 < 1])
mean, spread = moving.solve(u(t), start=0), moving.stationary((u(t) - mu) ** 2)
u_before = sp.Symbol("u_{t-1}", real=True)
page.formula(r"u_{-1} = 0", "u_t =", u_before - (1 - b1) * (u_before - g_t))
page.formula("eq-moving-mean", r"\mathbb{E}u_t =", mean.result.subs(t, t + 1))
page.formula("eq-moving-variance", r"\operatorname{Var}(\hat u_t) \to", spread.result)
assert (abs(raw.mean - weight) < 4 * raw.error).all()
assert (abs(corrected.mean - 1) < 4 * corrected.error).all()
assert (abs(scatter.mean - exact_scatter) < 4 * scatter.error).all()
assert np.isclose(exact_scatter[-1], 1 / 19, rtol=0.01)
assert spread.result.subs({b1: Q(9, 10), sigma: 1}) == Q(1, 19)

q_t, guard = sp.symbols("q_t varepsilon", positive=True)
u_hat, q_hat = sp.symbols("u q", positive=True)
meanings = {r"\eta_t": eta, r"\hat u_t": u_hat, r"\hat q_t": q_hat}
rmsprop = now - eta * g_t / (sp.sqrt(q_t) + guard)
adam = now - eta * u_hat / (sp.sqrt(q_hat) + guard)
page.formula(
    "eq-adaptive-steps", r"\theta_{t+1} =", rmsprop, r", \theta_{t+1} =", adam, names=meanings
)
first_step = {now: 1, eta: 0.1, guard: 0.5, g_t: 2, q_t: 0.4, u_hat: 2, q_hat: 4}
for step, rule in [(rmsprop, sgdlln.RMSprop(0.1, eps=0.5)), (adam, sgdlln.Adam(0.1, eps=0.5))]:
    moved, _ = rule.update(np.ones((1, 1)), np.full((1, 1), 2.0), rule.init(None), 0)
    assert np.isclose(moved.item(), float(step.subs(first_step)))


def finish(name, preset=None, **changes):
    chosen = load(name)
    marks = (
        chosen(**chosen.presets.get(preset, {}), **changes).panels[name == "optimizer_race"].marks
    )
    return {mark.label: mark.y for mark in marks if mark.label}


quiet, loud = finish("optimizer_race"), finish("optimizer_race", "Loud noise")
assert quiet["Momentum"][-1] < quiet["SGD"][-1] / 10
assert loud["Momentum"][-50:].mean() > loud["SGD"][-50:].mean()
loudest = finish("optimizer_race", noise=3.0)
assert loudest["Momentum"][-50:].mean() > loudest["SGD"][-50:].mean() / 2
aligned, turned = (finish("optimizer_race", f"Adam, {p}") for p in ("along the axes", "turned"))
assert aligned["Adam"][-1] < aligned["SGD"][-1] and turned["Adam"][-1] > turned["SGD"][-1]
assert np.isclose(aligned["SGD"][-1], turned["SGD"][-1], rtol=0.2)
assert finish("adam_climbs")["Adam"][-1] > 0.9 > -0.6 > finish("adam_climbs")["AMSGrad"][-1]
assert finish("adam_climbs", "The usual β₁ and β₂")["Adam"][-1] < -0.8
assert finish("adam_climbs", beta1=0.3)["Adam"][-1] > 0.9
assert finish("adam_climbs", "A longer memory")["Adam"][-1] < -0.5
assert finish("adam_climbs", "…and a rarer gradient")["Adam"][-1] > 0.5

G, c_, far, odds = sp.symbols("G c far odds", positive=True)
X = sp.Symbol("X_t", real=True)
expanded = sp.expand((far - eta * X) ** 2).subs(X**2, G**2)
page.formula(
    "eq-drift-square",
    r"(1 - \theta_{t+1})^2 \le",
    expanded,
    names={r"\theta_t": 1 - far, r"\eta_t": eta},
)
recursion = (1 - c_ * eta) * far**2 + eta * (4 * (c_ + G) * odds + eta * G**2)
conditioned = Derivation(expanded.subs(X, c_ - (c_ + G) * odds))
conditioned.at_most(recursion, "", given=[far <= 2])
prove_equal(conditioned.result.subs(far, 2), recursion.subs(far, 2))
meanings = {"r_t": far**2, r"\eta_t": eta, r"\mathbb{P}(E_t)": odds}
page.formula("eq-drift-recursion", "r_{t+1} <=", recursion, names=meanings)
q, third = sp.Symbol("q", positive=True), Q(1, 3)
rare, common = (-g / sp.sqrt((q + 9 * g**2) / 10) for g in (3, -1))
assert rare.diff(q).is_positive and common.diff(q).is_negative
uphill = third * rare.subs(q, 0) + 2 * third * common.subs(q, 9)
assert np.isclose(float(uphill), least)
downhill = third * 3 / sp.sqrt(9) - 2 * third / sp.sqrt(Q(9, 10) * 9)
for label, bound in [("eq-uphill-drift", uphill), ("eq-downhill-drift", downhill)]:
    page.formula(
        label, r"\mathbb{E}[X_t \mid \mathcal{F}_t] \ge", bound, ">", sp.floor(1000 * bound) / 1000
    )
assert np.isclose(long_run, 0.2631046076774004, rtol=1e-9) and round(3 * long_run, 1) == 0.8
assert (abs(moves.mean[5:] - long_run) < 4 * moves.error[5:]).all() and moves.low.min() > least
page.number(r"\cdot 9 + 0.9 = {}", 0.1 * 9 + 0.9)
page.number(r"at least 1/\sqrt{{}}", 0.1 * 9 + 0.9)
page.number("lies between {} and 9", 0.9 * 9)
