/** The programs that can run a state. */
export const TOOLS = ['terraform', 'tofu'] as const;
