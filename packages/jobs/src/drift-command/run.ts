import { paragraph } from '#core/document';
import { handling, UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { groupStates } from '../selection/shards.ts';
import { answerFix } from './fix/answer.ts';
import { workOutFix } from './fix/work-out.ts';
import { answerRecheck } from './recheck.ts';
import { postReply, type Reply } from './reply.ts';
import { readRequest, type Request } from './request.ts';
import { outcomeOf, type Inputs, type Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  if (inputs.step === 'fix') return workOutFix(inputs, context);
  // `answer` decides anew, so it takes nothing on trust from the jobs before it.
  const request = await readRequest(inputs, context);
  if ('ignored' in request) return outcomeOf(`${request.ignored} Nothing is started.`);
  return inputs.step === 'accept' ? accept(request, inputs) : answer(request, inputs, context);
}

async function accept({ task }: Request, { tool }: Inputs): Promise<Outcome> {
  if ('refusal' in task) {
    return {
      ...outcomeOf('The command gets only a reply.', { command: 'refused' }),
      details: [paragraph(task.refusal)],
    };
  }
  const { command, state, tree } = task;
  const [group] = await groupStates([state], tree, tool, { mixVersions: true });
  const matrix = { include: [{ shard: command, ...group?.values }] };
  return outcomeOf(`Accepted "${command}" for ${state.id}.`, { command, states: [state.id], matrix });
}

async function answer(request: Request, inputs: Inputs, context: JobContext): Promise<Outcome> {
  const reply = await replyTo(request, inputs, context).catch(
    handling(UserError, ({ message }): Reply => ({ blocks: [paragraph(`That failed. ${message}`)], isFailure: true })),
  );
  const { headline, details } = await postReply(request, reply, inputs['dry-run'], context);
  return { ...outcomeOf(headline), details, status: reply.isFailure ? 'failed' : 'ok' };
}

function replyTo(request: Request, inputs: Inputs, context: JobContext): Promise<Reply> {
  const { task } = request;
  if ('refusal' in task) return Promise.resolve({ blocks: [paragraph(task.refusal)] });
  return (task.command === 'fix' ? answerFix : answerRecheck)(request, task, inputs, context);
}
