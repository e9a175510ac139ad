### Editors, notebooks and languages.

cli-error = erreur : { $cause }
status = { $status ->
    [pass] réussi
    [fail] échec
    [skipped] non exécuté
   *[error] erreur
}

language-unknown = Le grader n'a pas de messages en `{ $language }` et les donne en anglais. Il connaît { $languages }.
language-bad-messages = { $path }:{ PLAIN($line) } : ce message ne respecte pas la syntaxe de Fluent ; écrivez `id = texte` et fermez chaque accolade
manifest-hint-count = le nombre de pistes de cette étape est { $found } en `{ $language }` et { $wanted } dans sa première langue ; donnez-en autant dans chaque langue

lsp-check = Vérifier { $exercise }
lsp-next-hint = Afficher la piste suivante pour { $exercise }
lsp-no-exercise = Ce fichier n'est dans le dossier d'aucun exercice. Ouvrez-en un dans `exercises/`.
lsp-no-hint = Il n'y a aucune piste à donner.
lsp-no-report = la vérification s'est terminée sans rapport ; lancez `grader check` dans un terminal pour savoir pourquoi
lsp-on-case = Observé sur le cas { $case }.
lsp-other-side = l'autre thread est ici
lsp-passes = L'exercice { $exercise } est réussi.
lsp-related = { $role } cette ligne

handout-no-package = le conteneur de développement, le workflow et les éventuels notebooks ne peuvent pas encore installer le grader ; donnez son wheel à `handout`, avec --package FICHIER ou --package URL
handout-bad-package = `{ $package }` n'est ni un wheel (un fichier en .whl) ni une adresse en https:// ; `make dist` construit un wheel
handout-notebook-needs-cargo = le notebook de l'exercice { $exercise } a besoin de cargo, que Colab n'a pas ; un cours créé par `grader init --host cpp` s'en passe
notebook-set-up = Installation : à exécuter une fois
notebook-no-package = Le grader n'est pas installé. Déposez son wheel, fourni par votre enseignant, à côté de ce notebook, puis exécutez à nouveau cette cellule.
notebook-how =
    ## Votre travail

    Chaque cellule ci-dessous contient un fichier. L'exécuter enregistre ce fichier et vérifie l'exercice avec tous les fichiers tels qu'ils ont été enregistrés en dernier.
    Exécutez donc une cellule après chaque modification et, après un redémarrage, exécutez à nouveau toutes celles que vous avez modifiées.
notebook-more = Une piste de plus, à chaque exécution :
notebook-hand-in = Ceci écrit `submission.zip`, à rendre :
