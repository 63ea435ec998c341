# Cues for windows whose app or site does not settle the category. A faint cue weighs 1, a hint 2, a
# convincing cue 5 and a decisive one 10; a lead of 4 moves a neutral window, and one of 5 makes a
# distracting one productive. Phrases match whole words, also with a
# plural "s", in the title and the address's path. The longest phrase wins, so list "game theory" to keep
# it from counting as "game". Phrases in scripts without spaces match anywhere.

phrases:
  decisive productive:
    - lecture, lec, syllabus, problem set, pset, coursework, dissertation, thesis, opencourseware, pull request,
      merge request, api reference
    - vorlesung, cours magistral, лекция, 講義, 讲座, 公开课, 강의, game theory, game development, game engine, game design,
      gamedev, case study
    - 3blue1brown, khan academy, freecodecamp, computerphile, statquest, professor leonard, organic chemistry tutor,
      crash course, crashcourse, cs50, ninja nerd, neetcode
    - r/learnprogramming, r/learnpython, r/learnjavascript, r/askprogramming, r/programming, r/webdev,
      r/experienceddevs, r/sysadmin, r/devops, r/machinelearning, r/datascience, r/dataengineering, r/algorithms,
      r/compsci, r/rust, r/golang, r/python, r/cpp, r/reactjs, r/androiddev, r/excel, r/latex, r/learnmath, r/askmath,
      r/askphysics, r/askacademia, r/askengineers, r/askhistorians, r/homeworkhelp, r/gradschool, r/graphic_design,
      r/web_design, r/ui_design, r/userexperience, r/uxdesign, r/figmadesign

  convincing productive:
    # Study
    - homework, assignment, exam, midterm, past paper, mark scheme, flashcard, textbook, worksheet, rubric, seminar,
      study guide, revision, lab report, practice problem, worked example, full course, online course, my courses,
      course outline, learning objectives, gradebook, student portal, course registration
    - literature systematic review, meta-analysis, bibliography, citation, et al, doi, preprint, proceedings,
      journal of, research paper, research methods, methodology, empirical, randomized, randomised, cohort,
      peer review, annotated, personal statement, scholarship, academic, apa, mla, phd, gcse, a-level, ielts, toefl,
      mcat, lsat, gmat, gre, usmle, nclex, jlpt, cfa, ccna, comptia
    - math, mathematics, mathematical, algebra, calculus, geometry, trigonometry, topology, theorem, lemma, integral,
      derivative, differential, differentiation, equation, eigenvalue, eigenvector, matrices, determinant, polynomial,
      logarithm, quadratic, fourier, laplace, taylor series, power series, time series, chain rule, vector space,
      induction, combinatorics, probability, statistics, statistical, regression, bayes, bayesian, variance, anova,
      t-test, p-value, chi-square, hypothesis, standard deviation, confidence interval, normal distribution, markov,
      stochastic, gradient, convergence, lagrange, gaussian, factoring, integration by parts, unit circle, dot product,
      cross product, complex number
    - physics, thermodynamics, entropy, quantum, relativity, kinematics, electromagnetism, electromagnetic, momentum,
      torque, optics, magnetic field, electric field, newton's, kirchhoff's, ohm's, maxwell's, schrödinger,
      fluid mechanics, fluid dynamics, statics, transistor, capacitor, semiconductor, op-amp, circuit analysis,
      signal processing, control system, finite element, free body, harmonic, heat transfer, astrophysics, engineering
    - chemistry, biochemistry, stoichiometry, titration, molarity, enthalpy, equilibrium, covalent, ionic, orbital,
      redox, oxidation, alkene, nucleophilic, sn1, sn2, spectroscopy, nmr, periodic table, reaction mechanism,
      molecular, molecule, kinetics, catalysis, electron, acids and bases, lewis structure
    - biology, microbiology, mitosis, meiosis, photosynthesis, krebs, glycolysis, cellular, enzyme, genetics, genome,
      gene expression, dna, rna, crispr, mitochondria, mitochondrion, chromosome, protein synthesis, natural selection,
      ecology, physiology, anatomy, pathophysiology, pharmacology, immunology, epidemiology, neuroscience, neuron,
      action potential, nervous system, histology, geology, tectonics, public health
    - economics, microeconomics, macroeconomics, econometrics, supply and demand, elasticity, monetary policy, fiscal,
      keynesian, opportunity cost, sociology, psychology, anthropology, linguistics, philosophy, epistemology,
      utilitarianism, kant, plato, aristotle, rhetoric, rhetorical, literary, shakespeare, macbeth, hamlet, sonnet,
      historiography, french revolution, industrial revolution, reformation, treaty, feudalism, imperialism,
      jurisprudence, tort, contract law, constitutional, political science, pedagogy, conjugation, subjunctive,
      grammar, vocabulary, music theory, art history
    - fraction, partial fractions, exponent, inequalities, parabola, asymptote, sine, cosine, tangent, radian,
      pythagorean, polar coordinates, parametric, multivariable, divergence, stokes, jacobian, hessian, convolution,
      tensor, manifold, orthogonal, subspace, row reduction, rank nullity, svd, pca, group theory, set theory,
      graph theory, number theory, real analysis, complex analysis, numerical methods, modular arithmetic,
      prime numbers, permutations, binomial, poisson, central limit, likelihood, estimator, covariance, correlation,
      z-score, quartile, histogram, monte carlo, linear programming, riemann, euler's, cauchy, l'hopital's,
      l'hôpital's, ode, pde, boolean, truth table, propositional, automata, turing machine, np-complete, amortized,
      asymptotic, kalman, arithmetic, precalculus, calc, trig, stats, orgo, ochem, chem, biochem, econ
    - lagrangian, hamiltonian, newtonian, projectile, inertia, angular velocity, acceleration, friction, centripetal,
      oscillation, oscillator, diffraction, refraction, wavelength, photon, photoelectric, electrostatics, coulomb's,
      gauss's, faraday's, bernoulli, bernoulli's, reynolds number, navier-stokes, carnot, ideal gas, viscosity,
      impedance, inductor, resistor, voltage, capacitance, diode, mosfet, amplifier, thevenin, phasor, bode, nyquist,
      pid, transfer function, fpga, microcontroller, pcb, logic gates, karnaugh, shear, bending moment, truss,
      stress and strain, mohr's, young's modulus, phase diagram, radioactive decay, isotope, fission, work and energy,
      conservation of
    - ph, pka, molar, moles, hess's, le chatelier's, gibbs, valence, vsepr, bonding, intermolecular, alkane, alkyne,
      aldehyde, ketone, ester, benzene, aromatic, carboxylic, isomer, chirality, stereochemistry, electrochemistry,
      solubility, chromatography, polymer, catalyst, chemical, limiting reactant, amino acid, lipid, peptide,
      nucleotide, atp, ribosome, membrane, organelle, osmosis, diffusion, homeostasis, metabolism, respiration,
      cell cycle, cell division, transcription, allele, mendelian, genotype, phenotype, pcr, prokaryote, eukaryote,
      bacteria, pathogen, antibody, antibodies, antigen, immune system, immune response, receptor, endocrine, cardiac,
      cardiovascular, renal, nephron, pulmonary, respiratory, cranial, cortex, synaptic, neurotransmitter, skeletal,
      epithelial, embryology, pathology, ecg, ekg, osce, mnemonic, biodiversity, ecosystem, carbon cycle, water cycle,
      erosion, sediment, glacial, geography, archaeology, astronomy
    - marginal, monopoly power, oligopoly, externalities, externality, gdp, aggregate demand, demand curve,
      comparative advantage, interest rate, present value, npv, irr, dcf, wacc, capm, valuation, corporate finance,
      debits, journal entries, ledger, accrual, trial balance, amortization, ebitda, break-even, cold war, world war,
      civil war, wwi, wwii, ww1, ww2, civil rights, ottoman, byzantine, roman empire, roman republic, renaissance,
      enlightenment, colonialism, crusades, dynasty, weimar, new deal, great depression, middle ages, mesopotamia,
      federalism, separation of powers, international relations, international law, criminal law, case brief,
      negligence, marx, durkheim, foucault, hegel, nietzsche, descartes, hobbes, locke, rawls, freud, piaget, vygotsky,
      utilitarian, deontology, existentialism, metaphysics, fallacy, fallacies, conditioning, qualitative,
      quantitative, phonetics, phonology, semantics, morphology, poetry analysis, close reading, character analysis,
      symbolism, othello, gatsby, iambic, topic sentence, paragraph, referencing, paraphrasing, punctuation,
      academic writing, essay structure, essay writing, argumentative, study tips, active recall, spaced repetition,
      verb, tense, noun, pronoun, adjective, preposition, preterite, participle, pronunciation, kanji, hiragana, hsk,
      learn english, learn spanish, learn french, learn german, learn japanese, akkusativ, dativ, grammatik, grammaire,
      gramática
    - moodle, blackboard, brightspace, discussion board, discussion post, reading list, course catalog, class schedule,
      library search, library catalog, library catalogue, learning portal, e-learning, lms, practice test,
      practice questions, question bank, answer key, solutions manual, lesson plan, capstone, practicum, internship,
      supervisor, manuscript, symposium, colloquium, igcse, ib diploma, aqa, edexcel, ncert, jee, neet, upsc, nptel,
      ap bio, sat prep, veritasium, numberphile, ted-ed, scishow, amoeba sisters, professor dave, bozeman, heimler's,
      neso academy, fireship, traversy, corey schafer, karpathy, the futur, leila gharani, blender guru
    - derivation, differentiate, integrate, integrating, probabilistic, recurrence, exponential, logarithmic,
      fibonacci, multivariate, numerator, denominator, quotient, reciprocal, perpendicular, quadrilateral, cartesian,
      pythagoras, euclid, euclidean, axiom, corollary, invertible, commutative, algebraic, geometric, trigonometric,
      interpolation, nonlinear, scalar, sinusoidal, percentile, permutation, multiplication, subtraction, factorial,
      factorization, hyperbola, ellipse, asymptotes, antiderivative, related rates, spanning tree, shortest path,
      least squares, random variable, expected value, sample size, heteroskedasticity, causal inference, wavelet,
      biostatistics, simultaneous equations, word problems, surface area, slope, inverse function
    - relativistic, gravitational, electrostatic, electrodynamics, boltzmann, planck, feynman, dipole, dielectric,
      superposition, resistivity, conductivity, inductance, magnetism, magnetic flux, pendulum, adiabatic, hydrostatic,
      amplitude, displacement, spacetime, neutron, proton, neutrino, subatomic, radioactivity, half-life equation,
      oscilloscope, microprocessor, multiplexer, convection, conduction, buoyancy, terminal velocity, free fall,
      specific heat, bohr, rlc, smith chart
    - carbonyl, hydrocarbon, ligand, reactant, reagent, electrode, electrolyte, electrolytic, electrochemical,
      biochemical, inorganic, halogen, alkyl, amine, amide, phosphate, nitrate, sulfate, chloride, acetate, anion,
      cation, aqueous, distillation, calorimetry, buffer solution, electronegativity, crystallography, spectrometer,
      electrophoresis, microscopy, nanoparticle, rate law, biosynthesis, polymerase, kinase, synthase, pyruvate,
      nucleic, nucleus, chromatin, chromosomal, mitochondrial, eukaryotic, prokaryotic, chloroplast, chlorophyll,
      cytoskeleton, reticulum, vesicle, apoptosis, transduction, genomic, proteomics, bioinformatics, epigenetics,
      phylogenetic, phylogeny, speciation, haploid, diploid, recombinant, heredity, punnett, hemoglobin, haemoglobin,
      glycogen, macrophage, microbiota, microbial, endothelial, epithelium, alveolar, myocardial, aortic, arterial,
      capillary, systolic, hippocampus, cerebellum, hypothalamus, neuronal, axon, myelin, autonomic, musculoskeletal,
      gastrointestinal, humerus, scapula, pharmacokinetics, etiology, digestive system, circulatory, lymphatic,
      kidneys, xylem, stratigraphy, sedimentary, igneous, seismic, hydrology, oceanography, climatology
    - macroeconomic, microeconomic, socioeconomic, price ceiling, price floor, deadweight, surplus,
      perfect competition, market structure, nash equilibrium, is-lm, phillips curve, exchange rates, liabilities,
      receivable, liquidity, accountancy, actuarial, auditing, taxation, statutory, judiciary, judicial review,
      litigation, arbitration, marxism, liberalism, neoliberalism, nationalism, mercantilism, empiricism, rationalism,
      positivism, structuralism, postmodernism, modernism, romanticism, constructivism, determinism, phenomenology,
      ontology, dialectic, kantian, socrates, rousseau, hume, wittgenstein, kierkegaard, ethnography, neolithic,
      paleolithic, napoleonic, decolonization, reconstruction era, american revolution, russian revolution,
      haitian revolution, ancient greece, ancient egypt, primary source, apush, alliteration, simile, allegory,
      expository, soliloquy, chaucer, dickens, steinbeck, etymology, morpheme, phoneme, syntactic, accusative,
      genitive, nominative, dative, infinitive, adverb, semicolon, plagiarism, footnote, proofreading, workbook,
      glossary, fieldwork, undergraduate, postgraduate, postdoctoral, prerequisite, matriculation, questionnaire,
      longitudinal
    # Programming
    - codebase, recursive, asynchronous, concurrent, singleton, subroutine, hexadecimal, unicode, markdown,
      boilerplate, scalability, throughput, serialization, parsing, scripting, querying, cybersecurity, openssl,
      vmware, wordpress, drupal, prolog, wayland, connection pool, junit, mockito, alembic, dependabot,
      testing library, healthcheck, flowchart, uml, memorandum, scorecard, slicers, profit and loss,
      policies and procedures, typesetting, typographic, letterpress, printmaking, iconography, infographic,
      letterhead, brochure, isometric, print bleed, line art
    - event loop, closure, callback, coroutine, goroutine, iterator, generics, enum, struct, tuple, hashmap, arraylist,
      boolean logic, lambda, decorator, constructor, namespace, bytecode, interpreter, parser, lexer, linker, stdlib,
      jvm, jdk, javadoc, malloc, syscall, deadlock, race condition, multithreading, virtual memory, file system,
      filesystem, assembly language, risc-v, x86, type system, static typing, functional programming, object-oriented,
      solid principles, clean code, clean architecture, tdd, technical debt, monorepo, linter, repository, repo,
      commits, merge conflict, command line, shell script, cron, grep, sed, awk, curl, tmux, pip, conda, venv,
      virtualenv, cargo build, nix, nixos, zig, erlang, fortran, solidity, rails, htmx, jquery, dom, xml, csv, utf-8,
      orm, crud, nosql, primary key, foreign key, inner join, left join, sharding, replication, consensus,
      leader election, load balancer, load balancing, rate limiting, reverse proxy, message queue, serverless,
      websocket, observability, opentelemetry, helm, etl, data warehouse, data engineering, apache, hadoop, pyspark,
      bigquery, xss, csrf, sql injection, cve, encryption, firewall, vlan, bgp, osi model, active directory, bfs, dfs,
      traversal, heap, trie, two pointers, sliding window, backtracking, time complexity, clustering, classifier,
      k-means, random forest, xgboost, overfitting, loss function, tokenizer, self-attention, nlp, computer vision,
      opencv, opengl, vulkan, rag pipeline, prompt engineering, not a function, cannot read properties,
      permission denied, connection refused, command not found, exit code, no module named, no such file,
      stackoverflow, github, gitlab, goto conference, strange loop, infoq, devoxx, ndc, rustconf, gophercon, re:invent
    - documentation, docs, api, sdk, cli, readme, changelog, man page, user guide, developer guide, reference manual,
      quickstart, cheat sheet, cheatsheet, rfc, localhost, devtools, programming, programmer, coding, source code,
      code review, computer science, software engineering, software architecture, system design, design pattern,
      data structure, algorithm, recursion, big o, linked list, binary search, binary tree, hash table, hash map,
      dijkstra's, dijkstra, quicksort, merge sort, compiler, operating system, distributed system, concurrency, mutex,
      async, asyncio, garbage collection, memory leak, borrow checker, pointer, polymorphism, oop, regex, refactoring,
      debugging, debugger, unit test, stack trace, traceback, segmentation fault, segfault, typeerror, valueerror,
      keyerror, importerror, modulenotfounderror, attributeerror, syntaxerror, nullpointerexception, undefined,
      deprecated, dependency injection, microservice, frontend, backend, full stack, devops, ci/cd, runbook,
      postmortem, middleware, webhook, endpoint, oauth, jwt, cors, tcp, dns, tls, ssh, subnetting, cryptography,
      raft consensus
    - python, javascript, typescript, java, kotlin, golang, c++, c#, php, haskell, scala, elixir, clojure, ocaml, lua,
      perl, sql, html, css, flexbox, json, yaml, bash, powershell, latex, matlab, verilog, cuda, webassembly, swiftui,
      jetpack compose, reactjs, react hooks, useeffect, usestate, redux, vue, svelte, nextjs, next.js, node.js, nodejs,
      tailwind, webpack, vite, eslint, npm, django, flask, fastapi, laravel, spring boot, dotnet, asp.net, graphql,
      grpc, postgres, postgresql, mysql, sqlite, mongodb, redis, kafka, elasticsearch, sqlalchemy, prisma, database,
      docker, dockerfile, kubernetes, kubectl, k8s, terraform, ansible, nginx, systemd, aws, azure, gcp, git, rebase,
      cmake, gradle, maven, pytest, playwright, vim, neovim, emacs, vscode, vs code, linux, arduino, godot,
      unreal engine, leetcode, tokio, pydantic
    - machine learning, deep learning, neural network, reinforcement learning, backpropagation, language model,
      fine-tuning, embedding, data science, data analysis, dataframe, dataset, numpy, matplotlib, ggplot2, pytorch,
      tensorflow, scikit-learn, jupyter, pycon, cppcon, kubecon, jsconf, fosdem, neurips, wwdc
    - getting started, federal reserve, central bank, learn italian, learn korean, learn chinese, cpp, csharp, webdev,
      sysadmin, recommender, b-tree, spring security, spring framework, in unity, unity tutorial,
      human interface guidelines, full article, synonyms, thesaurus, doppler, plexus, artery, arteries, vertebrae,
      themes and, student hub, hiring plan, suffrage, kurz erklärt, women's rights, women's history
    # Design
    - figma, photoshop, illustrator, indesign, after effects, premiere pro, lightroom, davinci resolve, blender,
      autocad, solidworks, revit, procreate, typography, typeface, font, kerning, wireframe, mockup, moodboard,
      mood board, storyboard, design system, style guide, brand guidelines, brand identity, branding, logo design,
      graphic design, web design, product design, ui design, ux, usability, user research, user flow, wcag,
      accessibility, color palette, colour palette, color theory, colour theory, color grading, contrast checker,
      auto layout, pen tool, visual hierarchy, motion graphics, keyframe, geometry nodes, retopology, icon set, icons,
      svg, stock photo, landing page, ui kit, design inspiration, pantone, cmyk, prototyping
    - framer, webflow, canva, affinity designer, affinity photo, inkscape, krita, gimp, cinema 4d, zbrush, houdini,
      sketchup, fusion 360, final cut, cad, artboard, bezier, clipping mask, layer mask, blend mode, retouching,
      vector art, vector illustration, seamless pattern, lettering, calligraphy, sans serif, grotesk, grotesque,
      foundry, type scale, monogram, wordmark, rebrand, visual identity, packaging design, poster design,
      editorial design, interaction design, motion design, app design, design tokens, design principles,
      design thinking, design review, design critique, grid system, hex color, rgb, dpi, dieline, figure drawing,
      gesture drawing, perspective drawing, how to draw, digital painting, uv unwrapping, rigging, sculpting,
      compositing, pbr, hdri, journey map, information architecture, card sorting, microcopy, lorem ipsum,
      stock images, png, psd
    # Office
    - sharepoint, jira, confluence, salesforce, hubspot, netsuite, quickbooks, docusign, outlook tips,
      microsoft outlook, microsoft teams, microsoft word, microsoft 365, office 365, google sheets, google workspace,
      tableau, dax, countif, macros, gantt chart, shared documents, all documents, annual leave, leave request,
      time off, pto, request form, expense, reimbursement, requisition, headcount, org chart, job description,
      recruitment, applicant, one-on-one, weekly sync, kickoff, kick-off, retrospective, action items, to-do, todo,
      nda, msa, sla, sop, prd, roi, saas, churn, invoicing, vat, month-end, fiscal year, board meeting, team meeting,
      business email, business writing, public speaking, presentation skills, negotiation, product management,
      product manager, change management, agile, six sigma, pmp, prince2, itil, iso 9001, iso 27001, soc 2,
      copywriting, lead generation, press release, competitor analysis, user stories, requirements, support ticket,
      knowledge base, admin center, admin centre
    - excel, spreadsheet, powerpoint, vlookup, xlookup, sumif, sumifs, index match, pivot table, pivottable,
      power query, power bi, conditional formatting, mail merge, vba, invoice, purchase order, expense report,
      timesheet, payroll, accounting, bookkeeping, balance sheet, cash flow, income statement, reconciliation,
      accounts payable, depreciation, financial model, ifrs, gaap, procurement, compliance, gdpr, okr, kpi, crm, erp,
      seo, b2b, roadmap, backlog, kanban, scrum, sprint planning, sprint board, gantt, stakeholder, deliverable,
      onboarding, offboarding, intranet, helpdesk, service desk, meeting notes, meeting minutes, agenda, standup,
      all-hands, webinar, quarterly, annual report, status report, business plan, business case, project plan,
      project management, marketing strategy, marketing plan, market research, sales pipeline, pitch deck, slide deck,
      performance review, employee handbook, statement of work, rfp, whitepaper, white paper, cover letter,
      content calendar, risk assessment, supply chain, swot
    # Other languages
    - derivada, ecuación, teorema, fracciones, matrices y, vectores, probabilidad, trigonometría, geometría, economía,
      filosofía, anatomía, fisiología, célula, fotosíntesis, algoritmos, base de datos, desde cero, derivadas parciales,
      equação, função, frações, probabilidade, videoaula, vestibular, intégrale, probabilités, vecteurs, philosophie,
      dissertation philo, économie, algorithme, algèbre, géométrie, guerre froide, gleichung, vektoren, stochastik,
      wahrscheinlichkeit, bruchrechnung, bwl, vwl, buchführung, elektrotechnik, equazioni, derivate, integrali,
      производная, интеграл, уравнения, егэ, алгоритмы
    - übung, übungsblatt, klausur, hausarbeit, bachelorarbeit, masterarbeit, skript, mathe, mathematik, physik, chemie,
      biologie, informatik, statistik, ableitung, integralrechnung, dokumentation, programmieren, rechnung, protokoll,
      einführung
    - cours, exercices, corrigé, devoir, mathématiques, physique, chimie, théorème, équation, dérivée, programmation,
      mémoire, facture, compte rendu, révisions
    - curso, clase, ejercicios, apuntes, tarea, examen, tesis, matemáticas, cálculo, álgebra, física, química,
      biología, derivadas, integrales, ecuaciones, programación, documentación, factura, informe, aula, exercícios,
      matemática, programação, documentação, relatório, lezione, esercizi, appunti, matematica, wykład, tentamen,
      hoorcollege
    - kurs, aufgaben, lösungen, prüfung, abitur, mechanik, funktionen, gleichungen, einfach erklärt, zusammenfassung,
      besprechung, terminale, bac, brevet, tutoriel, fonctions, méthode, réunion, leçon, ejemplo, ejercicio, límites,
      funciones, estadística, contabilidad, derecho, resueltos, presupuesto, reunión, unidad, asignatura,
      campus virtual, enem, funções, equações, resumo, disciplina, planilha, reunião, corso, tesi, fisica, chimica,
      zadania, matematyka, wiskunde, ders, konu anlatımı, matematik
    - урок, курс, задачи, экзамен, математика, алгебра, физика, химия, программирование, документация, отчет, отчёт
    - 教程, 课程, 作业, 论文, 文档, 数学, 代数, 物理, 化学, 编程, 算法, 机器学习, 考研, 入門, 講座, 授業, 課題, 論文, 勉強, 微分, 積分, プログラミング, ドキュメント, 議事録, 강좌,
      수학, 과제, 논문, 코딩, 프로그래밍

  hint productive:
    - effect, themes, context, feedback, guidelines, announcements, plan, hiring, opportunities, homepage,
      explorations, controller, lookup, filtering, rethinking, at work, objectives, stages, mechanism, laws, rule,
      conjecture, coefficient, spectrum, particle, orbit, frequency, compound, solvent, fluid, gland, bone, lung,
      kidney, liver, blood, brain
    - tutorial, explained, explanation, introduction, intro to, beginner, fundamentals, essentials, principles,
      overview, deep dive, step by step, best practices, masterclass, workshop, conference, keynote, course, lesson,
      learn, learning, module, unit, chapter, exercise, solution, example, definition, understanding, visualized,
      intuition, solve, solving, calculate, proof, formula, function, analysis, method, model, research, study, paper,
      abstract, journal, notes, slides, reading, library, university, college, faculty, department, professor, prof,
      stanford, harvard, yale, grades, semester, submission, curriculum, scientific, historical, literature,
      revolution, medieval, law, ethics, economic, inflation, climate, cell, protein, acid, atom, circuit, mechanics,
      matrix, vector, linear, graph, limit, distribution, sampling, inference, optimization, simulation, structure,
      system, cognitive, experiment, effects of, impact of, role of, survey, evidence, framework
    - developer, software, server, client, query, schema, index, array, string, loop, variable, syntax, error,
      exception, bug, configure, configuration, deploy, deployment, pipeline, cluster, container, cache, caching,
      thread, memory, kernel, network, protocol, authentication, testing, migration, implement, implementation,
      interface, component, plugin, package, import, parse, sorting, runtime, latency, scaling, architecture, security,
      rust, react, swift, ruby, angular, flutter, pandas, unity, shader, transformer, llm, gpt, ubuntu, http, staging,
      admin, console, logs, metrics, incident, reference, manual, specification, release notes, hooks, data, technical
    - made simple, made easy, from scratch, demystified, concepts, techniques, causes of, types of, properties,
      difference between, comparison, assessment, discussion, worked, derive, diagram, chart, cycle, process, phase,
      ratio, density, pressure, velocity, mass, thermal, electric, magnetic, nuclear, carbon, nitrogen, oxygen,
      hydrogen, gene, species, tissue, nerve, muscle, organ, immune, vaccine, virus, clinical, diagnosis, nursing,
      buffer, soil, urban, political, cultural, moral, legal, democracy, constitution, trade, capital, labor, labour,
      tax, finance, financial, triangle, angle, sequence, sum, logic, discrete, dynamic, static, neural, writing,
      write, sentence, poem, poetry, argument, language, outline, lab, campus, education, teaching, tutor, institute,
      principle, factors, approach, towards, framework for, synthesis, trial
    - lifetime, trait, borrow, promise, object, integer, parameter, null, compile, debug, commit, branch, merge,
      script, config, options, usage, guides, routing, router, request, response, token, auth, node, queue, stack,
      column, row, filter, format, convert, binary, byte, cpu, gpu, cloud, terminal, shell, issue, ticket, benchmark,
      engineer, automate, editor, workspace, drawing, draw, gradient map, mask, layer, brush, vector graphics,
      packaging, identity, manager, corporate, enterprise, operations, annual, checklist, tracker, calendar, document,
      memo, minutes of, agreement, quote, leads, campaign, accounts, resume, cv, career, productivity, outlook, sync
    - designer, designing, ui, logo, icon, layout, grid, palette, prototype, illustration, portfolio, template, poster,
      brand, render, rendering, texture, lighting, modeling, modelling, sketch, composition, serif, responsive, asset
    - project, meeting, report, proposal, draft, brief, budget, forecast, planning, strategy, dashboard, analytics,
      presentation, contract, policy, vendor, supplier, customer, sales, marketing, revenue, audit, approval, training,
      management, leadership, business, employee, hr, candidate, task, sprint, deadline, inventory, workflow, q1, q2,
      q3, q4, erklärt, grundlagen, introducción, explicación, 解説

  faint productive:
    - setup, rate, class, build, question, problem, guide, fix, form, tips, basics, war, cost, market, app, web, table,
      office, team, staff, history, ancient, empire, century, energy, force, wave, evolution, essay, theory, student,
      science, design, interview, release, version, return, code, install, weekly, monthly, schedule, color, colour,
      animation, pattern, studio, creative, performance, social, global, average, circle, heat, summary, quiz

  faint distracting:
    - vs, review, live, level, walkthrough, hero

  decisive distracting:
    - monty python, prank, pranked, try not to laugh, official trailer, full episode, full movie, gameplay, let's play,
      speedrun, mukbang, meme, funny, funniest, bloopers, tier list, fanfiction, programmerhumor, big bang theory,
      grey's anatomy, chemistry between

  convincing distracting:
    - trailer, teaser, movie, tv series, tv show, sitcom, season finale, series finale, episode, watch online,
      watch free, box office, showtimes, ending explained, cast, best scenes, deleted scene, anime, manga, manhwa,
      webtoon, webcomic, k-drama, netflix, hbo, marvel, star wars, harry potter, game of thrones, stranger things,
      breaking bad, the office, one piece, naruto, simpsons, spongebob, snl, saturday night tonight show, daily show,
      last week tonight, hot ones, taskmaster, love island, bachelorette, got talent, eurovision, oscars, met gala,
      red carpet, kardashian, celebrity, celebrities, gossip, net worth, horoscope, zodiac, personality quiz, buzzfeed,
      trivia
    - music video, official video, comedy, comedian, stand-up comedy, skit, parody, hilarious, cringe, fails,
      compilation, reacts, reacting, reaction video, vlog, haul, unboxing, grwm, get ready with me, storytime, asmr,
      shorts, tiktok, viral, mrbeast, pewdiepie, markiplier, sidemen, joe rogan, i tried, i survived, i spent,
      last to leave, gone wrong, you won't believe, oddly satisfying, kitten, puppy, puppies, cute, aww, aita,
      amitheasshole, askreddit, tifu, makeup, skincare, outfit, room tour, house tour, taste test, dashcam
    - games, gaming, gamer, video game, playthrough, boss fight, all bosses, no commentary, patch notes, loadout,
      best build, build guide, mods, dlc, esports, multiplayer, play online, play free, minecraft, fortnite, roblox,
      valorant, league of legends, dota, counter-strike, cs2, overwatch, warzone, call of duty, gta, elden ring,
      dark souls, baldur's gate, skyrim, zelda, mario, pokemon, pokémon, genshin, stardew, terraria, hollow knight,
      silksong, warcraft, the sims, nintendo, playstation, ps5, xbox, chess, sudoku, solitaire, crossword, wordle,
      tetris, mahjong, poker, casino, betting, jackpot
    - highlights, live score, live scores, standings, fixtures, transfer news, match report, playoffs, touchdown,
      fantasy football, football, soccer, basketball, baseball, cricket, tennis, boxing, nba, nfl, nhl, mlb, ufc, wwe,
      ipl, premier league, champions league, la liga, bundesliga, world cup, super bowl, grand prix, formula 1,
      formula one, arsenal, chelsea, man utd, manchester united, real madrid, lakers, messi, ronaldo
    - shopping, shopping cart, shopping bag, your cart, your basket, add to cart, wishlist, wish list, free shipping,
      free delivery, on sale, for sale, flash sale, deals, coupon, promo code, discount code, black friday,
      cyber monday, clearance, gift ideas, gift guide, online shop, online store, official store, buy online,
      new arrivals, men's, women's, sneakers, shoes, hoodie, dresses, jeans, earbuds, breaking news, latest news,
      live updates, top stories, headlines, world news
    - tweets, influencer, youtuber, streamers, taylor swift, beyoncé, drake, kanye, bts, k-pop, kpop, royal family,
      hogwarts, lord of the rings, batman, spider-man, avengers, pixar, disney, dragon ball, jujutsu kaisen,
      demon slayer, attack on titan, south park, family guy, rick and morty, doctor who, squid game, top gear,
      masterchef, kitchen nightmares, gordon ramsay, jimmy fallon, jimmy kimmel, colbert, conan, graham norton,
      key & peele, dude perfect, linus tech tips, mkbhd, reality show, talk show, game show, rom-com, horror,
      superhero, villain, spoilers, easter eggs, fan theory, fan theories, fan art, cosplay, behind the scenes,
      supercut, subbed, dubbed, eng sub, english sub, read online, light novel, isekai, true crime, conspiracy,
      caught on camera, instant karma, karen, roast, roasted, trolling, rage quit, jumpscare, gone wild, downfall,
      breakup, feud, boyfriend, girlfriend, day in my life, day in the life, morning routine, what i eat, street food,
      food review, i bought, world's biggest, world's largest, most expensive, life hacks, giveaway, supercar,
      drag race, tarot, astrology, take the quiz
    - rpg, mmo, mmorpg, fps, roguelike, battle royale, nuzlocke, no hit, hardcore minecraft, redstone, skins,
      battle pass, gacha, cheats, cheat codes, trophy guide, walkthrough part, apex legends, rocket league, fifa,
      cyberpunk, witcher, fallout, diablo, final fantasy, animal crossing, smash bros, red dead, helldivers, balatro,
      hearthstone, runescape, osrs, warhammer, dnd, d&d, steam deck, free games, online games, unblocked, jigsaw,
      match thread, box score, full match, full fight, knockout, top plays, goals and, transfer rumours, mock draft,
      quarterback, liverpool, tottenham, man city, barcelona, psg, celtics, warriors, yankees, lebron, verstappen, f1,
      motogp, nascar, wimbledon, rugby, golf, pga, serie a, uefa
    - add to bag, add to basket, shop now, shop all, best sellers, bestsellers, gift card, outlet, in stock, pre-order,
      best price, price drop, prime day, mens, womens, unisex, t-shirt, sweater, jumper, cardigan, leggings, boots,
      trainers, sandals, handbag, sunglasses, necklace, earrings, jewelry, jewellery, perfume, lipstick, duvet,
      bedding, sofa, mattress, air fryer, airpods, smartwatch, clothing, apparel, footwear, swimwear, merch
    - folge, staffel, ganzer film, lustig, lustige, warenkorb, kaufen, angebote, nachrichten, fußball, épisode, saison,
      bande-annonce, drôle, panier, soldes, actualités, jeux, episodio, episódio, temporada, película, tráiler, broma,
      graciosos, carrito, comprar, ofertas, noticias, notícias, juegos, fútbol, goles, pegadinha, engraçados, jogos,
      futebol, melhores momentos, puntata, giochi, calcio, odcinek
    - серия, сезон, сериал, фильм, смотреть онлайн, трейлер, приколы, прохождение, купить, новости, 电视剧, 电影, 综艺, 搞笑,
      游戏, 动漫, 实况, アニメ, 漫画, 実況, ドッキリ, ゲーム, 切り抜き, 通販, 예능, 드라마, 웹툰, 먹방, 게임, 하이라이트

  hint distracting:
    - aliens, magic trick, tricks, dance, extreme, spicy, strangest, gets owned, concert, tee, oversized,
      where to find, gadgets, video essay, jungle
    - amazing, unbelievable, incredible, weird, weirdest, dumb, dumbest, stupid, awkward, embarrassing, creepy, scary,
      scariest, adorable, wholesome, cursed, wild, savage, brutal, biggest, strongest, fastest, greatest, richest,
      million, millionaire, secret, mystery, surprise, impossible, nobody, lol, omg, wtf, bro, guy, girl, kids, baby,
      mom, dad, wife, husband, divorce, star, famous, trending, scene, finale, sequel, remake, cartoon, fantasy,
      dragon, zombie, monster, weapon, armor, loot, raid, dungeon, survival, simulator, player, score, match, cup,
      sport, wins, beat, fight, battle, restaurant, food, pizza, burger, car, luxury, beauty, dress, shirt, coat, wool,
      leather, linen, cotton, products, collections, ultra, pro max, politics, senate, president, minister, police,
      killed, arrested, dies, opinion
    - game, play, season, ep, film, show, actor, actress, singer, rapper, band, drama, comic, lore, boss, quest,
      puzzle, arcade, stream, streamer, clip, moments, best of, top 10, ranked, ranking, worst, insane, crazy, epic,
      craziest, ultimate, challenge, 24 hours, reaction, recap, rumors, rumours, leaked, scandal, exposed, destroys,
      shocking, fan, cat, dog, goals, league, tournament, shop, store, buy, sale, deal, price, cheap, cart, checkout,
      gift, fashion, jacket, headphones, iphone, news, election, trump, vacation, wedding, fun, daily

  convincing neutral:
    - lofi, lo-fi, chopin, mozart, beethoven, debussy, nocturne, study music, focus music, music for, study with me,
      beats to, white noise, brown noise, rain sounds, ambient, ambience, playlist, full album, official audio,
      lyric video, lyrics, soundtrack, ost, instrumental, jazz, classical music, piano music, focus piano,
      relaxing music, deep focus, symphony, synthwave, dj set, remix, radio, pomodoro, 作業用
    - weather, weather forecast, opening times, post office, bus, train tickets, departures, car park, delivery status,
      notifications settings, cookie settings, verification code, two-factor, vacation rentals, hotel, boil, bake,
      laundry, 10-day, hourly forecast, wetter, météo, directions, near me, opening hours, bus timetable, bus times,
      train times, journey planner, flights, boarding pass, tracking number, track package, track your, recipe, rezept,
      recette, receta, workout, yoga, meditation, new tab, start page, speed dial, about:blank, page not found,
      privacy policy, terms of service

  convincing private:
    # These give way to a decisive sign of work or study, as in "Online banking case study".
    - online banking, internet banking, mobile banking, netbanking, net banking, e-banking, onlinebanking,
      credit union, bank statement, bank account, checking account, savings account, credit card statement,
      credit score, account summary, accounts overview, payslip, pay stub, tax return, kontoauszug, kontostand,
      finanzübersicht, banque en ligne, relevé de compte, banca online, banca en línea, 网上银行, ネットバンキング, 인터넷뱅킹
    - symptoms, symptom checker, side effects of, dosage, my prescriptions, prescription refill, blood test results,
      lab results, my health, medical record, find a therapist, online therapy, therapy session, doctor's appointment,
      gp appointment, pregnancy test, am i pregnant, period tracker, std test, sti test, erectile dysfunction,
      abortion clinic, antidepressant, sertraline, panic attack, suicidal, self-harm, symptome, symptômes, síntomas,
      sintomas, симптомы
    - online dating, dating app, dating site, dating profile, partnersuche, site de rencontre, password vault,
      my vault, recovery codes, backup codes, seed phrase, recovery phrase, erotic, erotica, nudes, escorts

  decisive private:
    - porn, porno, pornhub, xvideos, onlyfans, hentai, nsfw, gonewild, rule34, sex video, sex cam, xxx video, camgirl,
      milf, blowjob, порно, エロ動画, 色情, 야동, patient portal, mychart

# Endings of long words that no phrase covers.
endings:
  convincing productive: >-
    ylation, ometry, olysis, genesis, ophilic, ophobic, onucleic, oxide, ocyte, oplasm, osome, ectomy, omerase, ogenase,
    morphism, ometric, onomics, dynamic, kinetic, otropic, ogenic, ocracy, ological, ocytosis, synthesis, chemical, physical, omics, plasmic, vascular
  hint productive: ization, isation, ology, osis, atics, metry, graphy, icity, ierung
  faint productive: >-
    ation, ction, ption, ution, ition, usion, ssion, ility, ivity, arity, ism, istic, etic,
    ential, ular, ative, ance, ence, ency, ungen, ación, ações, ação, zione, ique

# Regular expressions over the lower-case title.
shapes:
  convincing productive:
    # File names
    - \w\.(?:pdf|docx?|xlsx?|xlsm|pptx?|od[tsp]|csv|tex|bib|md|rst|ipynb|rmd|py|jsx?|tsx?|java|kt|cpp|hpp|rs|go|rb|php|cs|swift|sql|sh|ya?ml|toml|json|s?css|vue|psd|indd|fig|sketch|svg|blend|dwg|aep|prproj|drawio)(?![\w.])
    # Course codes
    - \b(?:cs|cse|cis|comp|csci|eecs|ece|ee|engr?|engl|math?|stats?|phys?|chem|bio|biol|econ|psyc?h?|hist|phil|soc|anth|poli?|acct|fin|mgmt|mktg|law|nurs|geog|ling|span)[ -]?\d{2,5}[a-z]?\b
    - ^[a-z]{4}\d{4,5}\b
    # Law reports
    - ' v\.? [a-z .]{2,40}[(\[]\d{4}[)\]]'
    # Identifiers, versions of a manual, and local servers
    - \w\(\)|\w::\w|\b\d{1,2}\.\d{1,2} (?:manual|reference)|\bv\d{1,2}\.\d{1,2}\.\d|\b127\.0\.0\.1\b
    # The mailbox of a company or university on Google Workspace
    - '@[\w.-]{3,60} - (?!yahoo|proton|icloud|aol)[\w .&]{2,40} mail$'
  hint productive:
    - ^(?:\d{1,2}\.\d{0,2}|l\d{1,2}[:.]) \w|\b(?:week|wk|unit|lesson|module|topic|section|lab|ch|hw) ?\d|[a-z]_[a-z]
  faint productive:
    - ^(?:but )?what (?:is|are) |\bhow (?:do|does|to) |\bin \d{1,3} (?:minutes|seconds)
  convincing distracting:
    - '^\d{2} [a-z ]{3,40} (?:that|who) (?:will|made|prove|are)\b|^checkout(?:$| [-–|] )|\bs\d{1,2} ?:?e\d{1,3}\b|\bseason \d|\bchapter \d{3}|^watch .{2,80} (?:online|free)\b|^(?:cart|basket|bag)(?: \(\d{1,2}\))?(?:$| [-–|] )|^(?:subscriptions|history|watch later) - youtube|\b(?:bluray|webrip|web-dl|hdtv|x26[45])\b|\b\d{2}% off\b|[😂🤣😱😭💀]|第\d{1,4}[話话集]'
  hint distracting:
    - '!!|^watch |\?!|[$£€]\d|^(?:i|we|my|he|she|they) |\br/\w|\bthe \d{1,3} best\b|[\U0001f300-\U0001f64f]'

# Regular expressions over the host of a site that the table lacks.
hosts:
  decisive productive: ^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$|\.(?:localhost|test)$
  convincing productive:
    - ^(?:docs?|developers?|devdocs|api|learn|learning|lms|elearning|courses?|moodle|canvas|library|git|gitlab|jira|confluence|jenkins|ci|grafana|intranet|crm|erp|admin|staging|dev|console|helpdesk)\.
    - \.(?:edu|internal|corp)$|\.(?:edu|ac)\.[a-z]{2}$|(?:^|\.)(?:uni|tu)-[a-z]{3,20}\.de$|icons\.|fonts\.
  hint productive: \.(?:dev|github\.io|design)$
  convincing distracting: ^(?:shop|store|news|games?)\.|\.(?:shop|store|games?|gg|tv|bet|casino|news)$|anime|manga|movies|games\.
  convincing neutral: ^(?:login|accounts?|auth|sso)\.
  decisive private:
    - porn|hentai|xxx|\.(?:adult|sex|bank|dating)$|mychart|patientportal|creditunion|sparkasse|(?:^|[.-])dating[.-]
    - (?<!world)(?<!data)(?<!gen)(?<!drug)(?<!food)(?<!test)(?<!question)(?<!word)(?<!bio)(?<!south)(?<!bur)(?<!image)bank(?:ing)?[.-]|(?:^|\.)(?:bankof|banco|banque|banca)
