/**
 * Window functions. A task keeps its sorted rows in pages, which spill, and each function reads them through cursors
 * that only move forwards, so that even one partition may be larger than memory.
 */
package dev.skep.engine.exec.window;
