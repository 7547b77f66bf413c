import { takeToken } from '../api/token';
import { addressOf, routeAt } from './address';
import { currentRoute, navigate, type Route, useNavigation } from './navigation';

/** Picking another row of a list, or another step of a run, is not a place to go back from. */
function isOnlySelecting(from: Route, to: Route): boolean {
  if (from.page === 'run' && to.page === 'run') return from.id === to.id;
  return from.page === to.page && ['programs', 'triggers'].includes(to.page);
}

/** Keeps the route and the browser's address the same, so that Back, reload and links work. */
export function followHistory(): void {
  function arrive(): void {
    // The address that a restarted server prints differs only in its fragment, and so does not load the page again.
    takeToken();
    const route = routeAt(location.hash) ?? currentRoute();
    history.replaceState(null, '', addressOf(route));
    navigate(route);
  }
  arrive();
  window.addEventListener('popstate', arrive);
  useNavigation.subscribe(({ route, visit }, before) => {
    const address = addressOf(route);
    if (address === location.hash) return;
    if (visit === before.visit || isOnlySelecting(before.route, route)) history.replaceState(null, '', address);
    else history.pushState(null, '', address);
  });
}
