/** A refusal in GitHub's words. REST answers with `status`; GraphQL answers 200 and gives `type`. */
export class ApiError extends Error {
  readonly status: number;
  readonly errors: unknown[] | undefined;
  readonly type: string;

  constructor(status: number, message: string, details: { errors?: unknown[]; type?: string } = {}) {
    super(message);
    this.status = status;
    this.errors = details.errors;
    this.type = details.type ?? { 403: 'FORBIDDEN', 404: 'NOT_FOUND' }[status] ?? 'UNPROCESSABLE';
  }
}

/** A route or field that the stand-in lacks, whether or not GitHub has it. */
export class NotModelled extends ApiError {}

export function notFound(message = 'Not Found'): ApiError {
  return new ApiError(404, message);
}

export function invalid(resource: string, field: string, details: object = {}): ApiError {
  return new ApiError(422, 'Validation Failed', { errors: [{ resource, field, code: 'invalid', ...details }] });
}

/** Reviews are refused with strings in `errors`, where other endpoints put objects. */
export function unprocessable(reason: string): ApiError {
  return new ApiError(422, 'Unprocessable Entity', { errors: [reason] });
}

export function checkLength(resource: string, field: string, text: string | null | undefined, most: number): void {
  if (text && text.length > most && [...text].length > most) {
    throw invalid(resource, field, { message: `${field} is too long (maximum is ${most} characters)` });
  }
}
