// Hides what cannot work on a server that admits only those with a token.

/** The style sheet hides each element of the class "without-token". */
export async function learnAdmission() {
  const answer = await fetch("play.json").then((response) => response.json()).catch(() => undefined);
  if (answer) document.body.classList.toggle("needs-token", answer.needs_token === true);
}
