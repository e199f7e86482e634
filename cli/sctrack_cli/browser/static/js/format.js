export function number(value) {
  if (value == null) return "";
  const digits = Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return value.toLocaleString("en", digits);
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(minutes) {
  return minutes < 120 ? `${number(Math.round(minutes * 10) / 10)} min` : `${(minutes / 60).toFixed(1)} h`;
}

export function words(name) {
  return name.replaceAll("_", " ");
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
