import { number } from '../format.js';
import { theme, tip } from './chart.js';

const SHARES = [0.05, 0.25, 0.5, 0.75, 0.95];

function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
}

/** A box for each group of numbers. */
export function boxSeries(name, colour, groups) {
  return {
    name,
    type: 'boxplot',
    color: theme(colour),
    boxWidth: [4, 36],
    itemStyle: { color: `${theme(colour)}40`, borderColor: theme(colour), borderWidth: 1.3 },
    data: groups.map((group) => {
      const sorted = Float64Array.from(group).sort();
      const quantiles = SHARES.map((share) => (sorted.length ? quantile(sorted, share) : '-'));
      return { value: quantiles, quantiles, count: sorted.length };
    }),
  };
}

export const boxTooltip = {
  formatter: ({ name, seriesName, data: { quantiles, count } }) =>
    tip(name, [
      [seriesName, `${count} rows`],
      ...(count ? SHARES.map((share, index) => [`${100 * share}%`, number(quantiles[index])]) : []),
    ]),
};
