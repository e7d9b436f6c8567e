import { readText } from '#core/files';

/** Reads /proc, since a zombie that nobody has reaped still answers to a signal. */
export function isRunning(pid: number): boolean {
  return /\) [^ZX] /.test(readText(`/proc/${pid}/stat`) ?? '');
}
