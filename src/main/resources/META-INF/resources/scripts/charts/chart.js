// What all charts share: the library, the theme's colours, axes, and tooltips that hold only text.
import { dot, el } from '../dom.js';
import { number } from '../format.js';
import { init } from './echarts.js';

export const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** ECharts reads a string from a formatter as HTML, so this gives it an element. A line is [name, value, colour]. */
export function tip(title, lines) {
  return el(
    'div',
    { class: 'tip' },
    el('strong', {}, title),
    lines.map(([name, value, colour]) =>
      el('div', {}, el('span', {}, colour && dot(colour), name), el('span', {}, value)),
    ),
  );
}

export const smallText = () => ({ color: theme('muted'), fontSize: 11 });

export const margins = (more = {}) => ({
  left: 14,
  right: 22,
  top: 10,
  bottom: 10,
  outerBoundsMode: 'same',
  outerBoundsContain: 'all',
  ...more,
});

export const legend = () => ({
  top: 0,
  right: 16,
  itemWidth: 12,
  itemHeight: 8,
  textStyle: smallText(),
  inactiveColor: theme('axis'),
});

export function axis({ type = 'value', axisLabel = {}, ...more } = {}) {
  const digits = type === 'value' ? { formatter: (value) => number(value, 6) } : {};
  return {
    type,
    scale: true,
    splitNumber: 4,
    nameLocation: 'middle',
    nameGap: 24,
    nameTextStyle: smallText(),
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: { show: type !== 'category', lineStyle: { color: theme('line') } },
    axisLabel: { ...smallText(), hideOverlap: true, ...digits, ...axisLabel },
    ...more,
  };
}

/** A chart that follows its element's size and the theme. A click on a datum that has a run opens that run. */
export class Chart {
  #build = null;

  constructor(element) {
    this.element = element;
    element.setAttribute('role', 'img');
    this.echarts = init(element);
    this.echarts.on('click', ({ data }) => data?.run && location.assign(`/runs/${data.run}`));
    const redraw = () => this.#build && this.draw(this.#build);
    addEventListener('themechange', redraw);
    new ResizeObserver(() => {
      if (element.clientWidth === this.echarts.getWidth()) return;
      this.echarts.resize();
      redraw();
    }).observe(element);
  }

  /** The function makes ECharts' option. What the user has zoomed to or brushed stays. */
  draw(build) {
    this.#build = build;
    delete this.element.dataset.empty;
    const { tooltip, ...option } = build();
    this.echarts.setOption(
      {
        animation: false,
        textStyle: { fontFamily: theme('font') },
        tooltip: {
          confine: true,
          backgroundColor: theme('surface'),
          borderColor: theme('line'),
          textStyle: { color: theme('text') },
          ...tooltip,
        },
        ...option,
      },
      { replaceMerge: ['series'] },
    );
  }

  clear(message) {
    this.#build = null;
    this.echarts.clear();
    this.element.dataset.empty = message;
  }

  setHeight(pixels) {
    this.element.style.height = `${pixels}px`;
    this.echarts.resize();
  }
}
