export function number(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `950`, `48k`, `1.2M`. */
export function roughly(value: number): string {
  if (value < 1000) return number(value);
  if (value < 999_500) return `${Math.round(value / 1e3)}k`;
  return value < 999_950_000 ? `${(value / 1e6).toFixed(1)}M` : `${(value / 1e9).toFixed(1)}B`;
}

/** `1 call`, `2 calls`. */
export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** `a, b, c and 2 more`. */
export function firstFew(items: string[], most = 3, separator = ", "): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` and ${number(items.length - most)} more` : "");
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1).replace(/\.0$/, "")}%`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 1) return ms > 0 ? "<1s" : "0s";
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

export function fileSize(bytes: number): string {
  if (bytes < 999_500) return `${Math.max(1, Math.round(bytes / 1e3))} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function local(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString();
}

/** `2026-02-14`, in the user's time zone like the two below. */
export function day(at: number): string {
  return local(at).slice(0, 10);
}

export function clock(at: number): string {
  return local(at).slice(11, 19);
}

export function dayAndTime(at: number): string {
  return at > 0 ? local(at).slice(0, 16).replace("T", " ") : "time not recorded";
}

/** About how many tokens a text takes in a model's context. Counting bytes keeps it fair to Chinese and Japanese. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}
