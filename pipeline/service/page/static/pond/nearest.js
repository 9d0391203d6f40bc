// @ts-nocheck
// Finding a pad's element by its place on the screen, however the pond is turned or magnified.

export function middleOf(element) {
  const { e, f } = element.getScreenCTM();
  return [e, f];
}

function cheapest(elements, [x, y], cost, most = Infinity) {
  let best = null;
  for (const element of elements) {
    const middle = middleOf(element);
    const price = cost(middle[0] - x, middle[1] - y);
    if (price < most) [best, most] = [element, price];
  }
  return best;
}

export const nearestTo = (point, elements, reach) => cheapest(elements, point, Math.hypot, reach);

/** The next that way, where straying to the side counts more than distance. */
export const nextInDirection = (point, [right, down], elements) =>
  cheapest(elements, point, (x, y) => {
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
    return ahead > 1 ? ahead + 1.5 * aside : Infinity;
  });
