import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildClientSchema, executeSync, getOperationAST, parse, validate } from 'graphql';
import type { DocumentNode, GraphQLError, GraphQLFieldResolver } from 'graphql';
import { ApiError, NotModelled } from '../errors.ts';
import type { Call, Context, Operation } from '../http/gateway.ts';
import { mutations } from './mutations.ts';
import { queries } from './queries.ts';

// The package's entry point would build a second copy of the schema.
const schemaFile = createRequire(import.meta.url).resolve(
  '../../../../node_modules/@octokit/graphql-schema/schema.json',
);
const introspection = JSON.parse(readFileSync(schemaFile, 'utf8'));
const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

type Compiled = { document?: DocumentNode; errors: readonly GraphQLError[] };
const compiled = new Map<string, Compiled>();

export function graphqlOperation(body: Call['body']): Operation {
  const {
    query = '',
    variables,
    operationName,
  } = body as { query?: string; variables?: Call['body']; operationName?: string };
  if (!compiled.has(query)) compiled.set(query, compile(query));
  const { document, errors } = compiled.get(query)!;
  const operation = document && getOperationAST(document, operationName);
  const fields = operation?.selectionSet.selections.flatMap((field) => ('name' in field ? [field.name.value] : []));
  const write = operation?.operation === 'mutation';

  const run = (context: Context) => {
    if (!document || errors.length > 0) return { status: 200, body: { errors } };
    const rootValue = write ? mutations(context) : queries(context);
    const result = executeSync({
      schema,
      document,
      rootValue,
      variableValues: variables,
      operationName,
      fieldResolver,
    });
    if (result.errors?.some(({ originalError }) => originalError instanceof NotModelled)) context.call.unknown = true;
    return { status: 200, body: { data: result.data, errors: result.errors?.map(errorJson) } };
  };
  return { name: `${write ? 'mutation' : 'query'} ${[...new Set(fields)].join(' ')}`, write, run };
}

function compile(query: string): Compiled {
  try {
    const document = parse(query);
    return { document, errors: validate(schema, document) };
  } catch (error) {
    return { errors: [error as GraphQLError] };
  }
}

/** A field that the stand-in lacks is an error: `null` would pass for an answer. */
const fieldResolver: GraphQLFieldResolver<Record<string, unknown>, unknown> = (source, args, _, info) => {
  if (!(info.fieldName in source)) {
    throw new NotModelled(404, `The stand-in does not model ${info.parentType.name}.${info.fieldName}`);
  }
  const value = source[info.fieldName];
  return typeof value === 'function' ? value(args) : value;
};

function errorJson(error: GraphQLError): object {
  return { ...(error.originalError instanceof ApiError && { type: error.originalError.type }), ...error.toJSON() };
}
