/** A problem that the user can fix. Its message names the cause and the remedy, and is printed without a stack. */
export class UserError extends Error {}
