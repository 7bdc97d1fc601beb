// Times are text, and are computed with in whole nanoseconds: a number would lose the last digits of an epoch time.

import type { Seconds } from "./model";

const billion = 1_000_000_000n;
const units: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  ms: 1_000_000n,
  s: billion,
  min: 60n * billion,
  h: 3600n * billion,
};

export const timeAdvice = "Type a time such as 20.5, 500ms or 2min.";

export function nanoseconds(time: Seconds): bigint {
  const [whole = "", fraction = ""] = time.split(".");
  return BigInt(whole + fraction.padEnd(9, "0").slice(0, 9));
}

export function inSeconds(nanos: bigint): Seconds {
  const digits = String(nanos < 0n ? -nanos : nanos).padStart(10, "0");
  return `${nanos < 0n ? "-" : ""}${digits.slice(0, -9)}.${digits.slice(-9)}`.replace(/\.?0*$/, "");
}

/** A time as a user types it, in seconds unless it has a unit. Null if it is none. */
export function parseSeconds(typed: string): Seconds | null {
  const [, number, unit = "s"] = /^(-?(?:\d+[.,]?\d*|[.,]\d+)) *(ns|us|ms|s|min|h)?$/.exec(typed.trim()) ?? [];
  if (number === undefined) return null;
  return inSeconds((nanoseconds(number.replace(",", ".")) * (units[unit] ?? billion)) / billion);
}

export const isBefore = (first: Seconds, second: Seconds): boolean => nanoseconds(first) < nanoseconds(second);
export const earlierOf = (first: Seconds, second: Seconds): Seconds => (isBefore(second, first) ? second : first);
export const laterOf = (first: Seconds, second: Seconds): Seconds => (isBefore(first, second) ? second : first);
export const between = (first: Seconds, second: Seconds): Seconds =>
  inSeconds(nanoseconds(second) - nanoseconds(first));

export function plus(time: Seconds, seconds: number): Seconds {
  return inSeconds(nanoseconds(time) + BigInt(Math.round(seconds * 1e9)));
}

/** To the millisecond. A live run is mostly known up to a nanosecond before a round time, as in 55.799999999. */
export function rounded(time: Seconds | number): Seconds {
  return String(Number(Number(time).toFixed(3)));
}

/** A length of time to three digits, in the unit that suits it. */
export function lengthOf(time: Seconds): string {
  const seconds = Number(time);
  const [factor, unit] = seconds === 0 || seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * factor).toPrecision(3))} ${unit}`;
}
