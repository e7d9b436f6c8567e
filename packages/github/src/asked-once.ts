/** Remembers GitHub's answer about each login or team. Their names are the same in any case. */
export function askedOnce<Answer>(ask: (name: string) => Promise<Answer>): (name: string) => Promise<Answer> {
  const answers = new Map<string, Promise<Answer>>();
  return (name) => {
    const answer = answers.get(name.toLowerCase()) ?? ask(name);
    answers.set(name.toLowerCase(), answer);
    return answer;
  };
}
