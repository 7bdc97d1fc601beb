/** Runs one task at a time, and of those that come meanwhile only the last. A task's key says what it would show. */
export class Loader {
  private key: string | null = null;
  private next: (() => Promise<void>) | null = null;
  private busy = false;

  /** The task must not fail. */
  want(key: unknown[], task: () => Promise<void>): void {
    const text = JSON.stringify(key);
    if (text === this.key) return;
    [this.key, this.next] = [text, task];
    if (!this.busy) void this.work();
  }

  private async work(): Promise<void> {
    this.busy = true;
    try {
      for (let task = this.next; task; task = this.next) {
        this.next = null;
        await task();
      }
    } finally {
      this.busy = false;
    }
  }
}
