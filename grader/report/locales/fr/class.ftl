### Grades: the class's page, a student's feedback, and the exports.

score = { $score } sur { $maximum }
score-missing = non noté

feedback-nothing-to-grade = il n'y avait rien à noter
feedback-not-graded = ce travail n'a pas pu être noté, ce qui ne dit rien de sa valeur
feedback-unchecked = les vérificateurs n'ont rien pu garantir pour ce travail ; votre enseignant le notera donc à la main
feedback-comment = de la part de votre enseignant : { $comment }
feedback-banner = { $overridden ->
    [true] { $student } : { $score }, note fixée par votre enseignant
   *[false] { $student } : { $score }
}
review-not-graded = ce rendu n'a pas été noté ; relancez la même commande

## The reasons for a mark

reason-line = { $has_stage ->
    [true] { $stage }, { $points } : { $why }.
   *[false] { $points } : { $why }.
}
credit-passes = le travail réussit tous les cas
credit-as-solved = le bogue a disparu, car ce code est celui de la solution
credit-repaired = le bogue a disparu, car le travail réussit une fois les autres bogues retirés
credit-transplanted = le bogue a disparu, car la solution réussit quand on y met ce code
credit-right-outputs = toutes les sorties sont justes, et le travail a franchi cette étape
credit-later-stage = le code que demande cette étape est écrit, comme le montre une étape ultérieure
credit-one-slip = le bogue a disparu, car une seule petite modification fait réussir le travail
credit-remains = le bogue est toujours là
credit-not-reached = le travail n'a pas franchi cette étape
credit-unshown = { $has_symptom ->
    [true] le code a changé, mais le symptôme de ce bogue apparaît toujours
   *[false] le code a changé, mais aucune exécution ne montre que ce bogue a disparu
}
credit-fails = le travail échoue encore, à cause d'une erreur qui lui est propre
credit-unearned = la sortie n'est pas le résultat du travail du kernel
credit-does-nothing = le travail ne compile pas, ou ne touche pas à la sortie
credit-in-order-before = le travail a franchi cette étape
credit-in-order-shown = le symptôme de cette étape apparaît
credit-in-order-after = les étapes comptent dans l'ordre, et celle-ci vient plus tard
credit-broken-makefile = le Makefile ne fonctionne pas
credit-by-cases = c'est la part des cas que le travail réussit et que le code de départ ne réussit pas
credit-floor = c'est ce qu'obtiendrait le travail si l'on y remettait l'un des bogues introduits exprès
credit-earlier-grader = cette note a été donnée par une version antérieure du grader
credit-late = le travail est { $late }, ce qui coûte { VALUE($percent) } % du maximum
credit-overridden = votre enseignant a fixé la note
late = en retard
late-by = en retard de { $days } j { $hours } h { $minutes } min

## The class's page

standing-stuck = bloqué à l'étape { $stage }
standing-passed = réussi
standing-no-stage = échec hors des étapes
standing-missing = rien rendu
standing-error = non noté

class-title = Notes
class-unconfined = Cette exécution n'était pas confinée.
class-mean = { $students ->
    [one] { $students } rendu, avec une moyenne de { $mean }.
   *[other] { $students } rendus, avec une moyenne de { $mean }.
}
class-standings = Où en sont les étudiants
class-findings = Les premiers constats les plus fréquents
class-mistakes = Qui a fait quelle erreur, par ligne de la solution
class-column-line = Ligne
class-column-kind = Type
class-column-students = Étudiants
class-seeded-bug = le bogue introduit exprès pour l'étape { $stage }
class-own-code = leur propre { $file }
class-review = À examiner
class-everyone = Tout le monde
class-unearned = Étapes non acquises
class-counts = { COUNT($rows, "row") } : { $review } à examiner, et { $nothing } sans rendu.
class-absent = { $count ->
    [one] { $count } autre étudiant de la feuille n'a rien rendu.
   *[other] { $count } autres étudiants de la feuille n'ont rien rendu.
}
class-only-in-sheet = Cet étudiant figure dans la feuille, mais pas dans les rendus téléchargés.
class-yours = (votre note)
class-of = sur
class-filter = Filtrer par n'importe quel texte
class-show = Afficher
class-shown = Lignes affichées :
class-kind-failed = Échec
class-kind-passed = Réussite
class-kind-missing = Rien rendu
class-kind-error = Non noté
class-kind-typed = Saisi ici
class-column-student = Étudiant
class-column-id = Identifiant
class-column-exercise = Exercice
class-column-status = Statut
class-column-score = Note
class-column-stage = Symptôme
class-column-late = Retard
class-copies = Plagiats possibles
class-copies-caution = C'est à vous d'en juger ; aucune note n'en est modifiée.
class-likeness = { $is_identical ->
    [true] identiques
   *[false] { $share } de ressemblance, noms mis à part
}
class-download = Télécharger overrides.csv
class-downloaded = Mettez-le à côté de cette page à la place de l'ancien, et relancez `grader grade`.
class-unsaved = Saisi ici, et pas encore dans les notes :
class-no-storage = Ce navigateur ne conserve rien pour cette page ; téléchargez donc vos notes avant de la quitter.
class-previous = Précédent
class-next = Suivant
class-back = Retour au tableau
class-feedback = Sa page de feedback
class-keys = Touches : J ou → suivant, K ou ← précédent, M note (Entrée passe au suivant), C commentaire, Échap retour.
class-your-mark = Votre note
class-bad-mark = Tapez un nombre entre 0 et le maximum, ou rien pour garder la note du grader.
class-comment = Un commentaire pour l'étudiant
class-reasons = Justification de la note
class-changes = Modifications par rapport au code de départ
class-no-changes = Il n'y en a aucune.
class-code = Code
class-cut-short = [La suite de ce fichier n'est pas affichée.]
class-mistake-here = L'erreur probable : { $kind }.
class-attachments = Autres fichiers rendus
class-pictures = Sortie
class-in-sheet = { $score } dans la feuille

## Exports

export-hint = Piste : { $hint }
export-unscored = La notation a été impossible pour { $exercises } ; un 0 n'y dit donc rien de votre travail. Prévenez votre enseignant.
export-whole-exercise = tous les cas
export-stopped = { $exercise } : arrêt à l'étape { $stage }
