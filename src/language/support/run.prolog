% A read would otherwise print a prompt among the output.
:- prompt(_, '').

% A program runs from its directives. If those have read and printed nothing, its main/0 is called.
underpar_run :-
    (   current_predicate(main/0),
        \+ predicate_property(main, imported_from(_)),
        character_count(user_output, 0)
    ->  main
    ;   true
    ).
