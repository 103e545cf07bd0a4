// Lead the reader along the route that they chose. The landing page's lists define the routes.
import { fetchPage, pageOf, ROOT } from "./addresses.js";
import { button, element } from "./dom.js";
import { load, save } from "./storage.js";

const LANDING = `${ROOT}book/index.html`;
const STOP = "li > p:first-child > a:first-child";

function stopsOf(route) {
  return [...route.querySelectorAll(STOP)].map((link) => {
    const address = new URL(link.getAttribute("href"), LANDING);
    // An address that names the route also works in a new tab, or posted to a class.
    address.search = `route=${route.id}`;
    const advice = link.parentElement.textContent.slice(link.textContent.length);
    return { link, address, page: pageOf(address), title: link.textContent, advice };
  });
}

function offer(route) {
  const [stops, saved] = [stopsOf(route), load("route")];
  for (const { link, address } of stops) link.href = address;
  const reached = saved?.route === route.id && stops.find(({ page }) => page === saved.page);
  const start = route.querySelector(".start") ??
    route.appendChild(element("a", { className: "start" }));
  start.href = (reached || stops[0]).address;
  start.textContent = reached ? `Continue: ${reached.title}` : "Start this route";
}

function takeRouteFromAddress() {
  const address = new URL(location);
  if (!address.searchParams.has("route")) return null;
  const route = address.searchParams.get("route");
  address.searchParams.delete("route");
  history.replaceState(history.state, "", address);
  return { route };
}

const linkTo = ({ address, title }, words) => element("a", { href: address }, `${words}: ${title}`);

/** Where the reader is on the route, and the way on or back. */
function directions(stops, here, last) {
  if (!here) return ["", linkTo(stops.find(({ page }) => page === last) ?? stops[0], "Return to")];
  const count = stops.indexOf(here) + 1;
  const end = element("a", { href: `${LANDING}#choose-a-route` }, "Finish: see the other routes");
  const onward = stops[count] ? linkTo(stops[count], "Next") : end;
  return [`, ${count} of ${stops.length}${here.advice}`, onward];
}

async function lead(chosen) {
  const route = (await fetchPage(LANDING))?.getElementById(chosen.route);
  if (!route?.matches(".route")) return;
  const stops = stopsOf(route);
  const here = stops.find(({ page }) => page === pageOf(location));
  save("route", { route: route.id, page: here?.page ?? chosen.page });

  const [position, onward] = directions(stops, here, chosen.page);
  const bar = element("nav", { className: "route-bar", ariaLabel: "Your route" });
  const leave = button("Leave the route", () => {
    save("route", null);
    bar.remove();
    document.documentElement.classList.remove("on-route");
  });
  const name = element("b", {}, route.querySelector("h3").textContent);
  bar.append(element("p", {}, name, position), onward, leave);
  document.body.append(bar);
  document.documentElement.classList.add("on-route");
  for (const link of document.querySelectorAll("#contents .toctree-l1 > a")) {
    link.classList.toggle("off-route", !stops.some(({ page }) => page === pageOf(link)));
  }
}

export function wireRoutes(main) {
  const routes = main.querySelectorAll(".route");
  routes.forEach(offer);
  addEventListener("pageshow", () => routes.forEach(offer));
  const chosen = takeRouteFromAddress() ?? load("route");
  if (chosen && !routes.length && main.querySelector("section")) lead(chosen);
}
