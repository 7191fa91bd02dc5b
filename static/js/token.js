// Logging in from another tab changes the CSRF token, and the form must go on working.
export function currentToken(form) {
  const field = form.elements.csrfmiddlewaretoken;
  const cookies = new Map(document.cookie.split("; ").map((cookie) => cookie.split("=")));
  field.value = cookies.get(form.dataset.tokenCookie) ?? field.value;
  return field.value;
}
