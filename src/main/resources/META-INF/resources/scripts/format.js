// How the scripts write values.
export const NOTHING = '–';

export const score = (value) => (value == null ? NOTHING : value.toFixed(4));

export function number(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  if (rounded !== 0 && (Math.abs(rounded) < 1e-3 || Math.abs(value) >= 1e10))
    return rounded.toExponential().replace('+', '');
  return String(Number.isInteger(value) ? value : rounded);
}

/** A parameter's value, short enough for a cell or an axis. */
export function setting(value) {
  if (value == null) return NOTHING;
  if (typeof value === 'number') return number(value);
  if (Array.isArray(value)) return value.map(setting).join(typeof value[0] === 'object' ? ' → ' : ', ') || 'none';
  if (typeof value === 'object') {
    const { loss = 'stage', epochs, ...rest } = value;
    return [epochs == null ? loss : `${loss}×${epochs}`, ...Object.values(rest).map(setting)].join(' ');
  }
  return String(value);
}

export function duration(seconds) {
  if (seconds == null) return NOTHING;
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export const trialName = (trial) => `Trial ${trial.id}${trial.name == null ? '' : ` · ${trial.name}`}`;

/** Ascending, with the digits in text read as numbers. */
export const compare = (a, b) =>
  typeof a === 'number' && typeof b === 'number'
    ? a - b
    : setting(a).localeCompare(setting(b), 'en', { numeric: true });
