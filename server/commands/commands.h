/* commands.h: the subcommands of tactusd. argv[0] is the command's name; each returns the exit status. */
#pragma once

int command_serve(int argc, char **argv);
int command_analyze(int argc, char **argv);
int command_address(int argc, char **argv);
int command_token(int argc, char **argv);
int command_player(int argc, char **argv);
int command_score(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_health(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_ytdlp(int argc, char **argv);
int command_settings(int argc, char **argv);
int command_worker(int argc, char **argv);
int command_probe(int argc, char **argv);
int command_catalogue_child(int argc, char **argv);
int command_thumbnail_child(int argc, char **argv);
